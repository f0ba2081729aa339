/** The second page: the lab's experiments, with their parameters as controls. */

import { catalogue } from "../lab/catalogue.ts";
import { optionsOf } from "../lab/framework/experiment.ts";
import { TASK_OPTIONS } from "../passes/options.ts";
import { byId, field, h, select } from "./dom.ts";
import { fieldsFor, optionsIn } from "./fields.ts";
import { clearResult, showResult } from "./results.ts";
import { runJob, showStatus } from "./runner.ts";

const names = catalogue.map(({ name }) => name);
const experiment = select("experiment", names);
const summary = h("p", { class: "note" });
const parameters = h("div", { class: "fields" });

function showControls(): void {
  const chosen = catalogue[experiment.selectedIndex];
  summary.textContent = `${chosen.summary}.`;
  parameters.replaceChildren(...fieldsFor(optionsOf(chosen), { hints: true }), ...fieldsFor(TASK_OPTIONS));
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
