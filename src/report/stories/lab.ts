import type { Claim, LabResult } from "../../lab/experiment.ts";
import { counted } from "../../numeric/format.ts";
import { curvePlot } from "../plots/curve.ts";
import { type Story, when } from "../story.ts";
import { figure, tick } from "../wording.ts";

const SIGNS = { equals: "", "at most": "≤ ", "at least": "≥ " };

function claimRow({ holds, statement, relation, predicted, measured, tolerance, basis }: Claim): string[] {
  return [
    holds ? "holds" : "FAILS",
    statement,
    basis,
    SIGNS[relation] + figure(predicted, 4),
    figure(measured, 4),
    figure(tolerance, 2),
  ];
}

export function labStory({ experiment, summary, seed, parameters, claims, curves, notes }: LabResult): Story {
  const failed = claims.filter(({ holds }) => !holds);
  const settings = Object.entries({ ...parameters, seed }).map(([name, value]) => `${name} ${tick(value)}`);
  const tally = `${failed.length} of ${counted(claims.length, "claim")} failed`;
  return {
    command: `lab ${experiment}`,
    finding: failed.length > 0 ? `${summary}? In this run, ${tally}.` : `${summary}.`,
    detail: `${claims.length - failed.length} of ${claims.length} claims hold, with ${settings.join(", ")}.`,
    facts: [],
    warnings: failed.map(({ statement }) => `This claim failed: ${statement}`),
    sections: [
      ...when(curves.length > 0, () => ({
        title: "Measured against predicted",
        text: "Dots are measured, and any lines are predicted. Whiskers, where known, are two standard errors.",
        figures: curves.map(curvePlot),
      })),
      {
        title: "Claims",
        tables: [
          {
            head: ["Result", "Claim", "Tolerance from", "Predicted", "Measured", "Tolerance"],
            textColumns: 3,
            rows: claims.map(claimRow),
          },
        ],
      },
      ...when(notes.length > 0, () => ({ title: "Notes", points: notes })),
    ],
  };
}
