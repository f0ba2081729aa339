export type { Claim, Curve, CurvePoint, ExperimentInfo, LabResult, Parameter } from "./experiment.ts";
export { type LabOptions, listExperiments, runExperiment } from "./run.ts";
