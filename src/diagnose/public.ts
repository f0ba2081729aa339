export { type DiagnoseOptions, diagnose } from "./diagnose.ts";
export type { DiagnoseResult, SpectrumTerm, Transform } from "./result.ts";
