import type { AnyPass } from "../passes/pass.ts";
import { likelihoodPass } from "./training/all-rows.ts";

export const ridgePasses: readonly AnyPass[] = [likelihoodPass];
