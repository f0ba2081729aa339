import type { Command } from "commander";

export function defineFit(_program: Command): void {}
