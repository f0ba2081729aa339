/** Declared options as the fields of a form. Those without a label have none. */
import { FILE_OPTIONS, FIT, RECOVER } from "../commands/catalogue.ts";
import { ACTIVATION_NAMES } from "../gaussian/activations.ts";
import type { Mention } from "../numeric/errors.ts";
import type { Option, OptionSchema } from "../options/schema.ts";
import { shortened } from "../report/stories/wording.ts";
import { field, h, select } from "./dom.ts";

const AUTOMATIC = ["", "automatic"] as const;
const CHOICE_TEXTS: Readonly<Record<string, string>> = { dmy: "day first", mdy: "month first" };
/** Text options whose usual values the app offers as a list. */
const SUGGESTIONS: Readonly<Record<string, readonly string[]>> = { activation: ACTIVATION_NAMES };
const MENTIONED: OptionSchema = { ...FILE_OPTIONS, ...RECOVER.options, ...FIT.options };

const choiceText = (choice: string): string => CHOICE_TEXTS[choice] ?? choice;

export function asField({ option, value }: Mention): string {
  const label = MENTIONED[option]?.label;
  return `${label ? `the ${label} field` : option}${value ? ` (${choiceText(value)})` : ""}`;
}

export const columnChoices = (columns: readonly string[]) => columns.map((name) => [name, shortened(name)] as const);

function control(name: string, option: Option, columns: readonly string[]): HTMLElement {
  const placeholder = option.otherwise ?? "automatic";
  if (option.type === "integer" || option.type === "number") {
    const { min = "", max = "", default: value = "" } = option;
    return h("input", {
      type: "number",
      name,
      min,
      max,
      value,
      placeholder,
      step: option.type === "integer" ? 1 : "any",
    });
  }
  if (option.type === "boolean") {
    return Object.assign(h("input", { type: "checkbox", name }), { checked: option.default === true });
  }
  if (option.type === "column") return select(name, [["", "none"], ...columnChoices(columns)]);
  const choices = option.type === "choice" ? option.choices : SUGGESTIONS[name];
  if (!choices) return h("input", { name, placeholder: option.default ?? placeholder });
  const named = choices.map((choice) => [choice, choiceText(choice)] as const);
  const list = select(name, option.default === undefined ? [AUTOMATIC, ...named] : named);
  list.value = String(option.default ?? "");
  return list;
}

interface Layout {
  /** The table's columns, for options that name one. */
  readonly columns?: readonly string[];
  readonly isShown?: (option: Option, name: string) => boolean;
  /** Shows each description under its field, and not only on pointing. */
  readonly hints?: boolean;
}

export function fieldsFor(
  schema: OptionSchema,
  { columns = [], isShown = () => true, hints }: Layout = {},
): HTMLElement[] {
  return Object.entries(schema).flatMap(([name, option]) => {
    if (option.label === undefined || !isShown(option, name)) return [];
    const element = field(option.label, control(name, option, columns), hints ? option.description : undefined);
    return Object.assign(element, { title: option.description });
  });
}

function valueIn({ type, value, checked }: HTMLInputElement): string | number | boolean {
  return type === "checkbox" ? checked : type === "number" ? Number(value) : value;
}

/** The named controls within `container` that are filled in, as options for the library. */
export function optionsIn(container: HTMLElement): Record<string, string | number | boolean> {
  const controls = [...container.querySelectorAll<HTMLInputElement>("[name]")].filter(({ value }) => value !== "");
  return Object.fromEntries(controls.map((control) => [control.name, valueIn(control)]));
}
