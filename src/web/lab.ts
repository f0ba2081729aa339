/** The second page: the lab's experiments, with their parameters as controls. */
import { catalogue } from "../lab/catalogue.ts";
import type { Parameter } from "../lab/framework/experiment.ts";
import { DEFAULT_SEED } from "../numeric/random.ts";
import { byId, field, h, numberInput, optionsIn, select } from "./dom.ts";
import { clearResult, showResult } from "./results.ts";
import { runJob, showStatus } from "./runner.ts";

const names = catalogue.map(({ name }) => name);
const experiment = select("experiment", names);
const summary = h("p", { class: "note" });
const parameters = h("div", { class: "fields" });

function control(name: string, { description, default: value, min, max, integer }: Parameter): HTMLElement {
  const label = name
    .replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
    .replace(/^./, (first) => first.toUpperCase());
  return field(
    label,
    numberInput(name, { value, min, max, step: integer ? 1 : "any" }),
    `${description}; ${min} to ${max}`,
  );
}

function showControls(): void {
  const chosen = catalogue[experiment.selectedIndex];
  summary.textContent = `${chosen.summary}.`;
  parameters.replaceChildren(
    ...Object.entries(chosen.parameters).map(([name, parameter]) => control(name, parameter)),
    field("Seed", numberInput("seed", { min: 0, value: DEFAULT_SEED })),
  );
}

experiment.selectedIndex = Math.max(0, names.indexOf(location.hash.slice(1)));
experiment.addEventListener("change", () => {
  history.replaceState(null, "", `#${experiment.value}`);
  showControls();
});
showControls();
byId("controls").append(h("div", { class: "fields" }, field("Experiment", experiment)), summary, parameters);

byId("settings").addEventListener("submit", async (event) => {
  event.preventDefault();
  const name = experiment.value;
  clearResult();
  const result = await runJob("experiment", { name, options: optionsIn(parameters) }, "Running");
  if (!result) return;
  showResult(result, name);
  showStatus("Done.");
});
