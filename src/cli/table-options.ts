/** The options of every command that reads a table. */
import { type Command, Option } from "commander";
import type { FormatOptions, TableOptions } from "../table/cells/options.ts";
import { wholeNumber } from "./options.ts";

export interface TableFlags extends TableOptions, FormatOptions {
  readonly threads?: number;
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addFormatOptions(command: Command): Command {
  return command
    .option("--sheet <name>", "the sheet of a workbook, by name or number (default: the first table)")
    .addOption(new Option("--dates <order>", "whether 01/02/2024 has the day or month first").choices(["dmy", "mdy"]))
    .addOption(new Option("--decimal <mark>", "the decimal mark, if 1,234 is ambiguous").choices(["point", "comma"]));
}

/** For the commands that learn from a table. */
export function addTableOptions(command: Command): Command {
  command
    .option("--target <column>", "the response; repeat it for several (default: the last column)", collect)
    .addOption(new Option("--response <kind>", "how to treat the response").choices(["number", "classes"]))
    .option("--columns <a,b,...>", "use only these inputs", collect)
    .option("--ignore <a,b,...>", "leave these columns out", collect)
    .option("--categories <a,b,...>", "treat these inputs as categories, even if they are numbers", collect)
    .option("--weights <column>", "row weights; a weight of 3 counts a row three times");
  return addFormatOptions(command).option(
    "--threads <n>",
    "the most threads to use (default: as many as help)",
    wholeNumber,
  );
}
