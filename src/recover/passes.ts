import type { AnyPass } from "../passes/pass.ts";
import { errorPass } from "./objective/error-pass.ts";
import { surveyPass } from "./objective/survey-pass.ts";

export const networkPasses: readonly AnyPass[] = [errorPass, surveyPass];
