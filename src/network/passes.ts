import type { AnyPass } from "../passes/pass.ts";
import { errorPass } from "./error-pass.ts";
import { surveyPass } from "./survey-pass.ts";

export const networkPasses: readonly AnyPass[] = [errorPass, surveyPass];
