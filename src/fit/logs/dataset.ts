/** A table with some of its columns in logarithms. Its passes take them where they run. */
import { type Logs, loggedNames, withLogs } from "../../model/logs.ts";
import type { Dataset } from "../../passes/dataset.ts";
import type { Pass } from "../../passes/pass.ts";

type Logged<Parameters> = { readonly logs: Logs; readonly inner: Parameters };

export function inLogs<Parameters, Sum>(pass: Pass<Parameters, Sum>): Pass<Logged<Parameters>, Sum> {
  return {
    ...pass,
    name: `${pass.name}, in logs`,
    sumBlock: (block, { logs, inner }) => pass.sumBlock({ ...block, x: withLogs(block.x, logs) }, inner),
  };
}

export function datasetInLogs(dataset: Dataset, logs: Logs): Dataset {
  if (logs.length === 0) return dataset;
  const { schema, sample } = dataset;
  return {
    ...dataset,
    schema: { ...schema, columns: loggedNames(schema.columns, logs) },
    sample: { ...sample, x: withLogs(sample.x, logs) },
    run: (pass, inner, task) => dataset.run(inLogs(pass), { logs, inner }, task),
  };
}
