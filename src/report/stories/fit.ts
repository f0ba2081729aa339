import type { FitResult } from "../../fit/result.ts";
import { counted } from "../../numeric/format.ts";
import { barPlot, pathPlot } from "../plots/sequences.ts";
import {
  byImportance,
  MOST_NAMED_COLUMNS,
  type ScaledWeights,
  scaledWeights,
  weightPlot,
  weightProfile,
} from "../plots/weights.ts";
import { plottedRows } from "../rows.ts";
import { type Fact, type Section, type Story, when } from "../story.ts";
import { coordinateName, figure, listed, probability, score } from "../wording.ts";
import { columnTable, namedColumns, readingSection, SCALING, sizeFact } from "./columns.ts";
import { dotsPerPanel, linkSections, MOST_DIRECTIONS, MOST_RESPONSES } from "./link.ts";
import { residualSection } from "./residuals.ts";

function finding({ responses, dimension, columns, method, columnTests }: FitResult): string {
  const subject = listed(responses.map(({ name }) => name));
  const inputs = counted(columns.length, "column");
  if (dimension === 0) return `${subject} ${verb(responses)} on no direction that the data can show, among ${inputs}.`;
  const directions = counted(dimension, "direction");
  if (method !== "auto") return `The ${method} method gives ${directions} for ${subject}, among ${inputs}.`;
  const used = columnTests?.filter(({ selected }) => selected).length ?? columns.length;
  const among = used < columns.length ? `, made from ${used} of the ${inputs}` : ` among ${inputs}`;
  return `${subject} ${verb(responses)} on ${directions}${among}.`;
}

const verb = ({ length }: readonly unknown[]): string => (length > 1 ? "depend" : "depends");

function facts(result: FitResult): Fact[] {
  const { validation, subspaceAngle, dimension, method } = result;
  const list: Fact[] = [{ label: "Directions", value: String(dimension), detail: `method ${method}` }];
  if (validation?.accuracy !== undefined) {
    const detail = `logistic regression: ${score(validation.linearAccuracy ?? 0)}`;
    list.push({ label: "Held-out accuracy", value: score(validation.accuracy), detail });
  }
  if (validation) {
    const detail = `linear model: ${score(validation.linearR2)}`;
    list.push({ label: "Held-out R²", value: score(validation.r2), detail });
  }
  if (subspaceAngle !== null && dimension > 0) {
    const value = subspaceAngle < 0.01 ? "<0.01°" : `${figure(subspaceAngle, 2)}°`;
    list.push({ label: "Subspace known to", value, detail: "with 95% probability" });
  }
  return [...list, sizeFact(result)];
}

/** "z1: mostly a and b", where a few columns make up a direction. */
function directionTitle(columns: readonly string[], own: ScaledWeights, direction: number): string {
  const leading: string[] = [];
  let share = 0;
  for (const j of byImportance([own]).slice(0, 3)) {
    if (share < 0.85) leading.push(columns[j]);
    share += own.weights[j] ** 2;
  }
  const makeUp = share > 0.6 ? `mostly ${listed(leading)}` : "spread over many columns";
  return `${coordinateName(direction)}: ${makeUp}`;
}

function weightSection(result: FitResult, all: readonly ScaledWeights[]): Section {
  const { columns, directions, standardErrors, columnTests, contributions, axesArbitrary } = result;
  const drawn = all.slice(0, MOST_DIRECTIONS);
  const { shown, remark } = namedColumns(drawn);
  const names = drawn.map((_, l) => coordinateName(l));
  const title = (l: number): string => (contributions ? `${names[l]} adds ${score(contributions[l])} to R²` : names[l]);
  const entry = (l: number, j: number): string =>
    figure(directions[l][j], 4) + (standardErrors?.[l][j] ? ` ± ${figure(standardErrors[l][j], 2)}` : "");
  const bars = standardErrors
    ? " Bars are 95% intervals. A dot is hollow if its interval holds 0, or its column's p-value is above 0.05."
    : "";
  const axes = axesArbitrary ? " Some directions are near in strength, so only their span has meaning." : "";
  const pValues = columnTests?.map(({ pValue }) => pValue);
  const profiles = columns.length > MOST_NAMED_COLUMNS ? drawn : [];
  return {
    title: "Weights",
    text: SCALING + bars + remark + axes,
    figures: [
      ...drawn.map((own, l) => weightPlot(title(l), columns, shown, own, pValues)),
      ...profiles.map((own, l) => weightProfile(`${names[l]} over all columns`, columns, own)),
    ],
    tables: [
      columnTable(columns, drawn, [...names, ...when(columnTests, () => "p-value")], (j) => [
        ...names.map((_, l) => entry(l, j)),
        ...(columnTests ? [probability(columnTests[j].pValue)] : []),
      ]),
    ],
  };
}

const MOST_EIGENVALUES = 20;

function dimensionSection({ path, dimension, eigenvalues, dimensionTests }: FitResult): Section {
  const title = "How many directions";
  if (path) {
    const steps = (field: "evidence" | "r2") =>
      path.map((step) => ({ x: step.dimension, y: step[field], marked: step.dimension === dimension }));
    return {
      title,
      text:
        "Each point is a separate fit, and the ring marks the one reported. The evidence rewards a better fit and " +
        "charges for each parameter.",
      figures: [
        pathPlot(steps("evidence"), { title: "Evidence", x: "directions", y: "log evidence, against no direction" }),
        pathPlot(steps("r2"), { title: "Variance explained", x: "directions", y: "R², corrected for parameters" }),
      ],
    };
  }
  const steps = eigenvalues.slice(0, MOST_EIGENVALUES).map((y, i) => ({ x: i + 1, y, marked: i < dimension }));
  const tests = (dimensionTests ?? []).slice(0, dimension + 3);
  return {
    title,
    text: "Eigenvalues of the method's matrix. Those of the directions reported are in colour.",
    figures: [barPlot(steps, { title: "Eigenvalues", x: "rank", y: "eigenvalue" })],
    tables: when(tests.length > 0, () => ({
      head: ["Hypothesis", "Chi-square", "Degrees of freedom", "p-value"],
      rows: tests.map((test) => [
        `At most ${counted(test.dimension, "direction")}`,
        figure(test.statistic),
        String(test.degrees),
        probability(test.pValue),
      ]),
    })),
  };
}

export function fitStory(result: FitResult): Story {
  const { columns, directions, deviations, standardErrors, dimension, responses, noise } = result;
  const rows = plottedRows(result, dotsPerPanel(result));
  const all = directions.map((weights, l) => scaledWeights(weights, deviations, standardErrors?.[l]));
  const titles = all.map((own, l) => directionTitle(columns, own, l));
  const remarks = [
    ...(noise ?? []).flatMap((words, r) => (responses[r].classes ? [] : `Model of ${responses[r].name}: ${words}.`)),
    ...when(dimension > MOST_DIRECTIONS, () => `The plots show the first ${MOST_DIRECTIONS} directions.`),
    ...when(responses.length > MOST_RESPONSES, () => `The plots show the first ${MOST_RESPONSES} responses.`),
  ];
  return {
    command: "fit",
    finding: finding(result),
    facts: facts(result),
    warnings: result.warnings,
    sections: [
      ...linkSections(result, rows, titles),
      ...when(dimension > 0, () => weightSection(result, all)),
      dimensionSection(result),
      ...when(dimension > 0 && result.model, () => residualSection(rows, MOST_RESPONSES)),
      readingSection(result.reading, rows.z.rows, remarks),
    ],
  };
}
