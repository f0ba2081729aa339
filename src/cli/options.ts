/** Options that several commands share. */
import { type Command, InvalidArgumentError } from "commander";

export function wholeNumber(text: string): number {
  const value = realNumber(text);
  if (!Number.isSafeInteger(value) || value < 0) throw new InvalidArgumentError("It must be a whole number.");
  return value;
}

export function realNumber(text: string): number {
  const value = Number(text);
  if (text.trim() === "" || !Number.isFinite(value)) throw new InvalidArgumentError("It must be a number.");
  return value;
}

export interface ResultFlags {
  readonly seed?: number;
  readonly json?: boolean;
  readonly report?: string;
}

export function addResultOptions(command: Command): Command {
  return command
    .option("--seed <n>", "seed for every random choice (default: 1)", wholeNumber)
    .option("--json", "print the result as one JSON object")
    .option("--report <file.html>", "write a self-contained report with plots");
}
