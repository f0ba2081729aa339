import type { Command } from "commander";

export function defineExport(_program: Command): void {}
