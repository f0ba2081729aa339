/**
 * Engines round Math.exp and Math.log differently in the last bit, which is enough to lead a search
 * to another optimum. These give the same bits everywhere.
 */
export { default as exp } from "@stdlib/math-base-special-exp";
export { default as log } from "@stdlib/math-base-special-ln";
export { default as log1p } from "@stdlib/math-base-special-log1p";
