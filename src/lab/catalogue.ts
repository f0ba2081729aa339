/** Every experiment's name and parameters. An experiment's code loads only when it runs. */
import type { Experiment } from "./experiment.ts";

export const catalogue: readonly Experiment[] = [];
