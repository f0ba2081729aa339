export { designedObjective, truncatedObjective } from "./designs.ts";
