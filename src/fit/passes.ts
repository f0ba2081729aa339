import type { AnyPass, Pass } from "../passes/pass.ts";
import { kernelPass } from "./full/kernel-pass.ts";
import { inLogs } from "./logs/dataset.ts";
import { likelihoodPass } from "./objective/all-rows.ts";

const PASSES: readonly Pass<never, unknown>[] = [likelihoodPass, kernelPass];

export const ridgePasses: readonly AnyPass[] = [...PASSES, ...PASSES.map(inLogs)];
