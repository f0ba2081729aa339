import type { AnyErrand } from "../passes/errand.ts";
import type { AnyPass, Pass } from "../passes/pass.ts";
import { strataPass } from "../sample/strata.ts";
import { foldSearchErrand } from "./fold-search.ts";
import { kernelErrand } from "./full/kernel-fit.ts";
import { kernelPass } from "./full/kernel-pass.ts";
import { inLogs } from "./logs/dataset.ts";
import { likelihoodPass } from "./objective/all-rows.ts";
import { surprisePass } from "./search/surprises.ts";

const PASSES: readonly Pass<never, unknown>[] = [likelihoodPass, kernelPass, surprisePass];

export const ridgePasses: readonly AnyPass[] = [strataPass, ...PASSES, ...PASSES.map(inLogs)];

export const fitErrands: readonly AnyErrand[] = [foldSearchErrand, kernelErrand];
