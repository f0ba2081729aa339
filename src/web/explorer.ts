/** A plot of any two variables, coloured by a third. */

import type { FitResult } from "../fit/result.ts";
import { column } from "../numeric/matrix.ts";
import type { RecoverResult } from "../recover/result.ts";
import { plottedRows } from "../report/illustrations/rows.ts";
import { figureElement } from "../report/layout.ts";
import type { Variable } from "../report/plots/frame.ts";
import { residualsOf } from "../report/plots/residuals.ts";
import { scatter } from "../report/plots/scatter.ts";
import { shortened } from "../report/stories/wording.ts";
import { field, h, select } from "./dom.ts";

export function explorer(result: FitResult | RecoverResult): HTMLElement {
  const { block, coordinates, responses, predictions } = plottedRows(result);
  const fitted = predictions.flatMap((own, r): Variable[] => {
    const name = `fitted ${own.name}`;
    if (own.kind === "classes") {
      const values = Float64Array.from(own.prediction, (label) => own.classes.indexOf(label));
      return [{ name, classes: own.classes, values }];
    }
    const values = Float64Array.from(own.prediction);
    return [{ name, values }, residualsOf(responses[r], values)];
  });
  const inputs = result.columns.map((name, j) => ({ name, values: column(block.x, j) }));
  const variables: Variable[] = [...coordinates, ...responses, ...fitted, ...inputs];
  const choices = variables.map(({ name }, i) => [String(i), shortened(name)] as const);
  const [across, up, colour] = [
    select("x", choices),
    select("y", choices),
    select("colour", [["", "none"], ...choices]),
  ];
  across.value = String(variables.indexOf(coordinates[0] ?? fitted[0] ?? inputs[0]));
  up.value = String(coordinates.length);
  colour.value = coordinates.length > 1 ? "1" : "";

  const stage = h("div", { class: "stage" });
  const draw = (): void => {
    const [x, y] = [variables[across.selectedIndex], variables[up.selectedIndex]];
    const title = `${shortened(y.name)} against ${shortened(x.name)}`;
    const figure = scatter(x, y, { title, colour: variables[colour.selectedIndex - 1] });
    const size = innerWidth > 700 ? { width: 680, height: 420 } : {};
    const sized = { ...figure, plot: { ...figure.plot, ...size } };
    stage.replaceChildren(figureElement(sized, { document, interactive: true }));
  };
  const controls = h("div", { class: "fields" }, field("Across", across), field("Up", up), field("Colour", colour));
  controls.addEventListener("change", draw);
  draw();
  return h("section", { id: "explorer" }, h("h2", {}, "Explore"), controls, stage);
}
