export * from "./hardness/diagnosis/public.ts";
export * from "./network/public.ts";
export { InputError } from "./numeric/errors.ts";
export * from "./report/public.ts";
export * from "./table/public.ts";
