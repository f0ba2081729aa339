import { momentsPass } from "../passes/moments.ts";
import type { AnyPass } from "../passes/pass.ts";
import { filteredMomentsPass } from "./filtered-pass.ts";
import { polishPass } from "./peeling-pass.ts";
import { slicedMomentsPass } from "./slices.ts";

export const spectralPasses: readonly AnyPass[] = [momentsPass, slicedMomentsPass, filteredMomentsPass, polishPass];
