import type { Command } from "commander";

export function defineRecover(_program: Command): void {}
