import type { Command } from "commander";

export function defineUi(_program: Command): void {}
