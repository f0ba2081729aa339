import type { Command } from "commander";

export function defineGenerate(_program: Command): void {}
