/** The options of every command that learns from a table. */
import { type Command, Option } from "commander";
import type { TableOptions } from "../table/table.ts";
import { wholeNumber } from "./options.ts";

export interface TableFlags extends TableOptions {
  readonly threads?: number;
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addTableOptions(command: Command): Command {
  return command
    .option("--target <column>", "the response; repeat it for several (default: the last column)", collect)
    .addOption(new Option("--response <kind>", "how to treat the response").choices(["number", "classes"]))
    .option("--threads <n>", "the most threads to use (default: as many as help)", wholeNumber);
}
