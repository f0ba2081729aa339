import type { AnyPass } from "../passes/pass.ts";
import { likelihoodPass } from "./objective/all-rows.ts";

export const ridgePasses: readonly AnyPass[] = [likelihoodPass];
