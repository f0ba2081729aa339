import { counted } from "../../numeric/format.ts";
import type { RecoverResult, RecoverStatus } from "../../recover/result.ts";
import { logarithmicAxis } from "../plots/curve.ts";
import { barPlot, pathPlot } from "../plots/sequences.ts";
import { scaledWeights, weightGrid } from "../plots/weights.ts";
import { plottedRows } from "../rows.ts";
import { type Section, type Story, when } from "../story.ts";
import { figure, percent, score, shortened } from "../wording.ts";
import { columnTable, namedColumns, readingSection, SCALING, sizeFact } from "./columns.ts";
import { residualSection } from "./residuals.ts";

const MOST_NEURONS = 32;

const FINDINGS: Readonly<Record<RecoverStatus, (response: string, network: string) => string>> = {
  exact: (response, network) => `${response} is exactly a network of ${network}.`,
  recovered: (response, network) => `${response} is a network of ${network}, plus noise.`,
  "not-identifiable": (response, network) => `A network of ${network} fits ${response}, but others would fit as well.`,
  approximate: (response, network) => `A network of ${network} approximates ${response}, but is not a recovery.`,
  "no-neurons": (response) => `The data show no neuron behind ${response}.`,
};

function neuronSection({ neurons, columns, deviations, activation, intercept, linear }: RecoverResult): Section {
  const drawn = neurons.slice(0, MOST_NEURONS);
  const all = drawn.map(({ weights }) => scaledWeights(weights, deviations));
  const { shown, remark } = namedColumns(all);
  const shares = neurons.map(({ share }, i) => ({ x: i + 1, y: share, marked: true }));
  const formula = `The model adds up output × ${activation}(weights · x + bias) over the neurons`;
  const rest = `${linear ? "a linear term and " : ""}an intercept of ${figure(intercept, 4)}`;
  const cut = drawn.length < neurons.length ? ` Weights are shown for the first ${drawn.length} neurons.` : "";
  const head = [...drawn.map((_, i) => `Neuron ${i + 1}`), ...when(linear, () => "Linear")];
  return {
    title: "Neurons",
    text: `${formula}, plus ${rest}. ${SCALING}${remark}${cut}`,
    figures: [
      weightGrid("Weights, by the area of each square", columns, shown, all),
      barPlot(shares, {
        title: "Each neuron's share",
        x: "neuron",
        y: "share of variance",
        yScale: { tickFormat: percent },
      }),
    ],
    tables: [
      {
        folded: "Each neuron's output, bias and error",
        head: ["Neuron", "Share", "Output", "Bias", "Error of direction"],
        rows: neurons.map(({ share, output, bias, angleError }, i) => [
          String(i + 1),
          percent(share),
          figure(output, 4),
          figure(bias, 4),
          angleError === null ? "" : `${figure(angleError, 2)}°`,
        ]),
      },
      columnTable(columns, all, head, (j) =>
        [...drawn.map(({ weights }) => weights), ...(linear ? [linear] : [])].map((weights) => figure(weights[j], 4)),
      ),
    ],
  };
}

function searchSection({ path, activations }: RecoverResult): Section {
  const last = path.findLastIndex(({ accepted }) => accepted);
  const floor = Math.min(...path.map(({ rmse }) => rmse).filter((rmse) => rmse > 0), 1e300);
  const errors = path.map(({ rmse }, i) => ({ x: i + 1, y: Math.max(rmse, floor), marked: i === last }));
  const widths = path.map(({ width }, i) => ({ x: i + 1, y: width, marked: i === last }));
  const yScale = floor < 1e300 ? logarithmicAxis(errors.map(({ y }) => y)) : {};
  const isPath = path.length > 1;
  const whole = { zero: true, ticks: Math.min(5, Math.max(1, ...path.map(({ width }) => width))) };
  return {
    title: "The path over widths",
    text: `Each round grows the network and prunes it again.${isPath ? " The ring marks the last one that was kept." : ""}`,
    figures: !isPath
      ? []
      : [
          pathPlot(errors, { title: "Error after each round", x: "round", y: "root mean squared error", yScale }),
          pathPlot(widths, { title: "Width after each round", x: "round", y: "neurons", yScale: whole }),
        ],
    tables: [
      {
        folded: isPath ? "Each round" : undefined,
        head: ["Round", "Grown to", "Pruned to", "RMSE", "Rows", "Kept"],
        rows: path.map(({ grownTo, width, rmse, rows, accepted }, i) => [
          ...[i + 1, grownTo, width, rmse, rows].map((value) => figure(value)),
          accepted ? "yes" : "no",
        ]),
      },
      ...when(activations.length > 1, () => ({
        head: ["Activation tried", "Width", "RMSE"],
        rows: activations.map(({ activation, width, rmse }) => [activation, String(width), figure(rmse)]),
      })),
    ],
  };
}

export function recoveryStory(result: RecoverResult): Story {
  const { status, verdict, width, activation, responses, method, path } = result;
  const rows = plottedRows(result);
  return {
    command: "recover",
    finding: FINDINGS[status](shortened(responses[0].name), counted(width, `${activation} neuron`)),
    detail: result.warnings.includes(verdict) ? undefined : verdict,
    facts: [
      { label: "Neurons", value: String(width), detail: `${activation}, method ${method}` },
      { label: "RMSE", value: figure(result.rmse), detail: "in the response's units" },
      { label: "R²", value: score(result.r2), detail: "corrected for parameters" },
      sizeFact(result),
    ],
    warnings: result.warnings,
    sections: [
      ...when(width > 0, () => neuronSection(result)),
      { ...residualSection(rows, 1), ...(status === "exact" && { text: "All that is left is rounding error." }) },
      ...when(path.length > 0, () => searchSection(result)),
      readingSection(result.reading, rows.z.rows),
    ],
  };
}
