/** Every experiment's name and parameters. An experiment's code loads only when it runs. */
import type { Experiment } from "./framework/experiment.ts";
import { gaussianExperiments } from "./gaussian/index.ts";
import { lowerBoundExperiments } from "./lower-bounds/index.ts";

export const catalogue: readonly Experiment[] = [...gaussianExperiments, ...lowerBoundExperiments];
