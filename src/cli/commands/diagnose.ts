import type { Command } from "commander";

export function defineDiagnose(_program: Command): void {}
