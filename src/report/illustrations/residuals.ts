import type { ClassPredictions } from "../../model/predictions.ts";
import { range } from "../../numeric/vector.ts";
import type { Variable } from "../plots/frame.ts";
import { residualPlots } from "../plots/residuals.ts";
import type { DataTable } from "../stories/story.ts";
import { percent, shortened } from "../stories/wording.ts";
import type { PageSection } from "./illustration.ts";
import type { PlottedRows } from "./rows.ts";

const MOST_CONFUSED_CLASSES = 12;

/** With many classes, only the share that is right. */
function confusionTable({ name, values }: Variable, { classes, prediction }: ClassPredictions): DataTable {
  const shown = classes.length <= MOST_CONFUSED_CLASSES ? classes : [];
  return {
    head: [`Observed ${shortened(name)}`, "Rows", ...shown.map((label) => `Fitted ${shortened(label, 16)}`), "Right"],
    rows: classes.map((label, c) => {
      const own = range(values.length).filter((i) => values[i] === c);
      const count = (fitted: string): number => own.filter((i) => prediction[i] === fitted).length;
      const right = own.length > 0 ? percent(count(label) / own.length) : "";
      return [shortened(label), String(own.length), ...shown.map((fitted) => String(count(fitted))), right];
    }),
  };
}

export function residualSection({ responses, predictions }: PlottedRows, most: number): PageSection {
  const drawn = predictions.slice(0, most);
  const figures = drawn.flatMap((own, r) =>
    own.kind === "number" ? residualPlots(responses[r], Float64Array.from(own.prediction)) : [],
  );
  const tables = drawn.flatMap((own, r) => (own.kind === "classes" ? [confusionTable(responses[r], own)] : []));
  const caveat = "These rows were fitted, so errors on new rows will be somewhat larger.";
  return {
    title: figures.length > 0 ? "Residuals" : "Fitted classes",
    text: figures.length > 0 ? `A trend here is structure that the model missed. ${caveat}` : caveat,
    figures,
    tables,
  };
}
