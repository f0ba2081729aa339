import type { Command } from "commander";

export function definePredict(_program: Command): void {}
