import type { DiagnoseResult } from "../../diagnose/result.ts";
import type { FitResult } from "../../fit/result.ts";
import type { LabResult } from "../../lab/framework/experiment.ts";
import type { RecoverResult } from "../../recover/result.ts";
import { diagnosisStory } from "./diagnosis.ts";
import { fitStory } from "./fit.ts";
import { labStory } from "./lab.ts";
import { recoveryStory } from "./recovery.ts";
import type { Story } from "./story.ts";

export type Reportable = FitResult | RecoverResult | DiagnoseResult | LabResult;

export function storyOf(result: Reportable): Story {
  if ("claims" in result) return labStory(result);
  if ("neurons" in result) return recoveryStory(result);
  return "spectrum" in result ? diagnosisStory(result) : fitStory(result);
}
