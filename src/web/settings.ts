/** The form that chooses the columns, the command and its options. */

import { DIAGNOSE, FIT, RECOVER } from "../commands/catalogue.ts";
import type { OptionSchema } from "../options/schema.ts";
import { TASK_OPTIONS } from "../passes/options.ts";
import { TABLE_OPTIONS } from "../table/cells/options.ts";
import { checklist } from "./checklist.ts";
import { field, h, select } from "./dom.ts";
import { columnChoices, fieldsFor, optionsIn } from "./fields.ts";
import type { Command } from "./jobs.ts";

export interface Settings {
  readonly elements: readonly HTMLElement[];
  read(): { command: Command; options: object };
}

const SCHEMAS: Readonly<Record<Command, OptionSchema>> = {
  fit: FIT.options,
  recover: RECOVER.options,
  diagnose: DIAGNOSE.options,
};
/** These keep their values when the task changes. */
const SHARED: OptionSchema = { ...TABLE_OPTIONS, ...TASK_OPTIONS };
/** These have controls of their own, here or among the reading options. */
const PLACED = ["target", "ignore", "categories", "decimal"];

/** `responses` are the positions of the columns that the command line would take as targets. */
export function settingsFor(columns: readonly string[], responses: readonly number[], first: Command): Settings {
  const target = select("target", columnChoices(columns));
  target.selectedIndex = responses[0];
  const command = select("command", [
    ["fit", "Fit directions"],
    ["recover", "Recover a network"],
    ["diagnose", "Diagnose training"],
  ]);
  command.value = first;
  const own = h("div", { class: "contents" });
  const ownMore = h("div", { class: "contents" });
  const showOwn = (): void => {
    const schema = SCHEMAS[command.value as Command];
    const ownFields = (isProminent: boolean): HTMLElement[] =>
      fieldsFor(schema, {
        columns,
        isShown: ({ prominent = false }, name) => !(name in SHARED) && prominent === isProminent,
      });
    own.replaceChildren(...ownFields(true));
    ownMore.replaceChildren(...ownFields(false));
  };
  command.addEventListener("change", showOwn);
  showOwn();

  const inputs = checklist(TABLE_OPTIONS.ignore.label, columns, () => true);
  const further = checklist("Further targets", columns, (j) => responses.indexOf(j) > 0);
  const categories = checklist(TABLE_OPTIONS.categories.label, columns, () => false);
  const targets = (): string[] => [target.value, ...further.chosen()];
  const keepApart = (): void => {
    further.exclude([target.value]);
    for (const list of [inputs, categories]) list.exclude(targets());
  };
  for (const control of [target, further.element]) control.addEventListener("change", keepApart);
  keepApart();

  const shared = fieldsFor(SHARED, { columns, isShown: (_, name) => !PLACED.includes(name) });
  const more = h("div", { class: "fields" }, shared, ownMore);
  return {
    elements: [
      h("div", { class: "fields" }, field(TABLE_OPTIONS.target.label, target), field("Task", command), own),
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
