import type { DiagnoseResult } from "../../diagnose/result.ts";
import type { FitResult } from "../../fit/result.ts";
import type { LabResult } from "../../lab/experiment.ts";
import { InputError } from "../../numeric/errors.ts";
import type { RecoverResult } from "../../recover/result.ts";
import type { Story } from "../story.ts";
import { diagnosisStory } from "./diagnosis.ts";
import { fitStory } from "./fit.ts";
import { labStory } from "./lab.ts";
import { recoveryStory } from "./recovery.ts";

export type Reportable = FitResult | RecoverResult | DiagnoseResult | LabResult;

export function storyOf(result: Reportable): Story {
  if (typeof result === "object" && result !== null) {
    if ("claims" in result) return labStory(result);
    if (result.sample && "neurons" in result) return recoveryStory(result);
    if (result.sample && "spectrum" in result) return diagnosisStory(result);
    if (result.sample && "eigenvalues" in result) return fitStory(result);
  }
  throw new InputError(
    "a report needs the result of fit, recover, diagnose or runExperiment itself; a copy or its JSON lacks the rows to plot",
  );
}
