/** The options that say where the passes over a table run. None of them changes what is estimated. */
import type { Command } from "commander";
import { wholeNumber } from "./options.ts";

export interface ScaleFlags {
  readonly memory?: number;
  readonly spark?: string;
}

export function addScaleOptions(command: Command): Command {
  return command
    .option("--memory <MB>", "memory to stay within; a larger table is read as a stream (default: 400)", wholeNumber)
    .option("--spark <master>", "run the passes on Apache Spark, such as spark://host:7077");
}
