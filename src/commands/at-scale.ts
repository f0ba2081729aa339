import { type DataOrPaths, type ScaleOptions, withDataset } from "../passes/executors/open.ts";
import { FILE_OPTIONS } from "./catalogue.ts";
import { checkLearnerOptions, type Learner } from "./learner.ts";

/** On a table in memory or on disk, with threads or Spark. It needs Node. */
export async function learnAtScale<Options, Result>(
  learner: Learner<Options, Result>,
  data: DataOrPaths,
  given: Options & ScaleOptions,
): Promise<Result> {
  const withFiles = { ...learner, options: { ...learner.options, ...FILE_OPTIONS } };
  const options = checkLearnerOptions<Options & ScaleOptions>(withFiles, given);
  return withDataset(data, options, (dataset) => learner.run(dataset, options));
}
