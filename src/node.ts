/** Everything in "fewdim", with learners that also read files and use threads or Spark. */
import { diagnose as diagnoseDataset } from "./hardness/diagnosis/public.ts";
import { recover as recoverDataset } from "./network/public.ts";
import type { Dataset } from "./passes/dataset.ts";
import { type DataOrPaths, type ScaleOptions, withDataset } from "./passes/executors/open.ts";
import { fit as fitDataset } from "./ridge/fit.ts";

export * from "./index.ts";
export type { DataOrPaths, ScaleOptions };

function atScale<Options, Result>(learn: (dataset: Dataset, options?: Options) => Promise<Result>) {
  return (data: DataOrPaths, options?: Options & ScaleOptions): Promise<Result> =>
    withDataset(data, options ?? {}, (dataset) => learn(dataset, options));
}

export const fit = atScale(fitDataset);
export const recover = atScale(recoverDataset);
export const diagnose = atScale(diagnoseDataset);
