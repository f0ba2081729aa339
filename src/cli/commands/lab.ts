import type { Command } from "commander";

export function defineLab(_program: Command): void {}
