import type { Claim, LabResult } from "../../lab/framework/experiment.ts";
import { counted } from "../../numeric/format.ts";
import { type Story, when } from "./story.ts";
import { figure } from "./wording.ts";

function claimRow({ holds, statement, relation, predicted, measured, tolerance, basis }: Claim): string[] {
  return [
    holds ? "holds" : "FAILS",
    statement,
    (relation === "equals" ? "" : `${relation} `) + figure(predicted, 4),
    figure(measured, 4),
    tolerance > 0 ? figure(tolerance, 2) : "",
    basis,
  ];
}

export function labStory({ experiment, summary, seed, parameters, claims, notes }: LabResult): Story {
  const failed = claims.filter(({ holds }) => !holds);
  const settings = Object.entries({ ...parameters, seed }).map(([name, value]) => `${name} ${value}`);
  const tally = `${failed.length} of ${counted(claims.length, "claim")} failed`;
  const head = ["result", "claim", "predicted", "measured", "tolerance", "tolerance from"];
  return {
    command: `lab ${experiment}`,
    finding: failed.length > 0 ? `${summary}? In this run, ${tally}.` : `${summary}.`,
    details: [
      `${experiment}: ${claims.length - failed.length} of ${claims.length} claims hold, with ${settings.join(", ")}.`,
    ],
    facts: [],
    warnings: failed.map(({ statement }) => `This claim failed: ${statement}`),
    sections: [
      { title: "Claims", tables: [{ head, rows: claims.map(claimRow), textColumns: 2, sentences: true }] },
      ...when(notes.length > 0, () => ({ title: "Notes", points: notes })),
    ],
  };
}
