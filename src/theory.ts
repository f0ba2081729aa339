export * from "./gaussian/public.ts";
export { type GeneratedTable, generate, generator, type Truth } from "./generate/generate.ts";
export type { GenerateOptions } from "./generate/options.ts";
export * from "./lab/public.ts";
export { type Matrix, matrix } from "./numeric/matrix.ts";
export { Random } from "./numeric/random.ts";
export * from "./recover/published/public.ts";
export * from "./theory/public.ts";
