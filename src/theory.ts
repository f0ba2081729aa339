export * from "./gaussian/public.ts";
export * from "./hardness/public.ts";
export * from "./lab/public.ts";
export * from "./network/baselines/public.ts";
export { type Matrix, matrix } from "./numeric/matrix.ts";
export { Random } from "./numeric/random.ts";
