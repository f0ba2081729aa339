import type { LabResult } from "../../lab/framework/experiment.ts";
import { curvePlot } from "../plots/curve.ts";
import { when } from "../stories/story.ts";
import type { Illustrations } from "./illustration.ts";

export function labIllustrations({ curves }: LabResult): Illustrations {
  return {
    before: when(curves.length > 0, () => ({
      title: "Measured against predicted",
      text: "Dots are measured, and any lines are predicted. Whiskers, where known, are two standard errors.",
      figures: curves.map(curvePlot),
    })),
  };
}
