/** The form that chooses the columns, the command and its options. */

import { FIT_METHODS } from "../fit/options.ts";
import { ACTIVATION_NAMES } from "../gaussian/activations.ts";
import { DEFAULT_SEED } from "../numeric/random.ts";
import { RECOVER_METHODS } from "../recover/result.ts";
import { shortened } from "../report/stories/wording.ts";
import { checklist } from "./checklist.ts";
import { field, h, numberInput, optionsIn, select } from "./dom.ts";
import type { Command } from "./jobs.ts";

export interface Settings {
  readonly elements: readonly HTMLElement[];
  read(): { command: Command; options: object };
}

const AUTOMATIC = ["", "automatic"] as const;
const NONE = ["", "none"] as const;
const automaticCount = (name: string): HTMLElement => numberInput(name, { min: 0, placeholder: "automatic" });

const OWN_FIELDS: Readonly<Record<Command, () => HTMLElement[]>> = {
  fit: () => [field("Method", select("method", FIT_METHODS)), field("Directions", automaticCount("dims"))],
  recover: () => [
    field("Method", select("method", RECOVER_METHODS)),
    field("Activation", select("activation", [AUTOMATIC, ...ACTIVATION_NAMES])),
    field("Width", automaticCount("width")),
  ],
  diagnose: () => [field("Directions", automaticCount("dims"))],
};

/** `responses` are the positions of the columns that the command line would take as targets. */
export function settingsFor(columns: readonly string[], responses: readonly number[], first: Command): Settings {
  const names = columns.map((name) => [name, shortened(name)] as const);
  const target = select("target", names);
  target.selectedIndex = responses[0];
  const command = select("command", [
    ["fit", "Fit directions"],
    ["recover", "Recover a network"],
    ["diagnose", "Diagnose training"],
  ]);
  command.value = first;
  const own = h("div", { class: "contents" });
  const showOwn = (): void => own.replaceChildren(...OWN_FIELDS[command.value as Command]());
  command.addEventListener("change", showOwn);
  showOwn();

  const inputs = checklist("Inputs", columns, () => true);
  const further = checklist("Further targets", columns, (j) => responses.indexOf(j) > 0);
  const categories = checklist("Numbers to treat as categories", columns, () => false);
  const targets = (): string[] => [target.value, ...further.chosen()];
  const keepApart = (): void => {
    further.exclude([target.value]);
    for (const list of [inputs, categories]) list.exclude(targets());
  };
  for (const control of [target, further.element]) control.addEventListener("change", keepApart);
  keepApart();

  const more = h(
    "div",
    { class: "fields" },
    field("Response", select("response", [AUTOMATIC, "number", "classes"])),
    field("Weights", select("weights", [NONE, ...names])),
    field("Dates", select("dates", [AUTOMATIC, ["dmy", "day first"], ["mdy", "month first"]])),
    field("Seed", numberInput("seed", { min: 0, value: DEFAULT_SEED })),
  );
  return {
    elements: [
      h("div", { class: "fields" }, field("Target", target), field("Task", command), own),
      inputs.element,
      h("details", {}, h("summary", {}, "More options"), more, further.element, categories.element),
    ],
    read() {
      // Columns are left out, not picked: the library takes a picked column even if it is an identifier.
      const kept = new Set([...inputs.chosen(), ...targets()]);
      const roles = {
        target: targets(),
        ignore: columns.filter((name) => !kept.has(name)),
        categories: categories.chosen(),
      };
      return { command: command.value as Command, options: { ...roles, ...optionsIn(own), ...optionsIn(more) } };
    },
  };
}
