/** Everything in "fewdim", with learners that also read files and use threads or Spark. */
import { diagnose as diagnoseDataset } from "./diagnose/public.ts";
import { fit as fitDataset } from "./fit/fit.ts";
import type { Dataset } from "./passes/dataset.ts";
import { type DataOrPaths, type ScaleOptions, withDataset } from "./passes/executors/open.ts";
import { recover as recoverDataset } from "./recover/public.ts";

export * from "./index.ts";
export type { DataOrPaths, ScaleOptions };

function atScale<Options, Result>(learn: (dataset: Dataset, options?: Options) => Promise<Result>) {
  return (data: DataOrPaths, options?: Options & ScaleOptions): Promise<Result> =>
    withDataset(data, options ?? {}, (dataset) => learn(dataset, options));
}

export const fit = atScale(fitDataset);
export const recover = atScale(recoverDataset);
export const diagnose = atScale(diagnoseDataset);
