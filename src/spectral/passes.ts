import { momentsPass } from "../passes/moments.ts";
import type { AnyPass } from "../passes/pass.ts";
import { skippingPoints } from "../sample/crowded-points.ts";
import { filteredMomentsPass } from "./moments/filtered-pass.ts";
import { slicedMomentsPass } from "./moments/slices.ts";
import { polishPass } from "./peeling/pass.ts";

const OWN: readonly AnyPass[] = [slicedMomentsPass, filteredMomentsPass, polishPass];

export const spectralPasses: readonly AnyPass[] = [momentsPass, ...OWN, ...OWN.map(skippingPoints)];
