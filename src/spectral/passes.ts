import { momentsPass } from "../passes/moments.ts";
import type { AnyPass } from "../passes/pass.ts";
import { skippingPoints } from "./crowded-points.ts";
import { filteredMomentsPass } from "./filtered-pass.ts";
import { polishPass } from "./peeling-pass.ts";
import { slicedMomentsPass } from "./slices.ts";

const OWN: readonly AnyPass[] = [slicedMomentsPass, filteredMomentsPass, polishPass];

export const spectralPasses: readonly AnyPass[] = [momentsPass, ...OWN, ...OWN.map(skippingPoints)];
