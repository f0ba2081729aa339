/** The learners as the portable library has them. */
import type { DiagnoseOptions } from "../diagnose/options.ts";
import type { DiagnoseResult } from "../diagnose/result.ts";
import type { FitOptions } from "../fit/options.ts";
import type { FitResult } from "../fit/result.ts";
import type { Data } from "../passes/dataset.ts";
import type { RecoverOptions } from "../recover/options.ts";
import type { RecoverResult } from "../recover/result.ts";
import { diagnoseLearner } from "./diagnose.ts";
import { fitLearner } from "./fit.ts";
import { learn } from "./learner.ts";
import { recoverLearner } from "./recover.ts";

/** Finds the few directions in the inputs that the response depends on. */
export function fit(data: Data, options: FitOptions = {}): Promise<FitResult> {
  return learn(fitLearner, data, options);
}

/**
 * Finds the network y = Σ output σ(weights · x + bias) + intercept behind the data: its width, its neurons and, if none
 * is named, its activation. Read `status` before the neurons: data that come from no small network still get a fit.
 */
export function recover(data: Data, options: RecoverOptions = {}): Promise<RecoverResult> {
  return learn(recoverLearner, data, options);
}

/** Tells whether gradient descent will stall on this table, and what would help. */
export function diagnose(data: Data, options: DiagnoseOptions = {}): Promise<DiagnoseResult> {
  return learn(diagnoseLearner, data, options);
}
