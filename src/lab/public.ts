export type { Claim, Curve, CurvePoint, ExperimentInfo, LabResult, Parameter } from "./framework/experiment.ts";
export { type LabOptions, listExperiments, runExperiment } from "./run.ts";
