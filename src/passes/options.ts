import type { DEFAULT_SEED } from "../numeric/random.ts";
import type { OptionSchema } from "../options/schema.ts";
import type { DEFAULT_MEMORY } from "../table/files/source.ts";

/** What every long computation takes. */
export const TASK_OPTIONS = {
  seed: {
    type: "integer",
    min: 0,
    default: 1 satisfies typeof DEFAULT_SEED,
    description: "seed for every random choice",
    label: "Seed",
  },
  threads: { type: "integer", min: 1, description: "the most threads to use", otherwise: "as many as help" },
  signal: { type: "signal", description: "cancels the work", libraryOnly: true },
  onProgress: { type: "function", description: "called with the stage and how much of it is done", libraryOnly: true },
} as const satisfies OptionSchema;

/** Where the passes over a table run. */
export const SCALE_OPTIONS = {
  memory: {
    type: "integer",
    min: 1,
    default: 400 satisfies typeof DEFAULT_MEMORY,
    description: "memory to stay within; a larger table is read as a stream",
    placeholder: "MB",
  },
  spark: {
    type: "text",
    description: "run the passes on Apache Spark, such as spark://host:7077",
    placeholder: "master",
  },
} as const satisfies OptionSchema;
