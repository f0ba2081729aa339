export type { DiagnoseOptions } from "./options.ts";
export type { DiagnoseResult, SpectrumTerm, Transform } from "./result.ts";
