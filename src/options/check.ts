import { closest, distance } from "fastest-levenshtein";
import { InputError, listNames, mention, optionError, worded } from "../numeric/errors.ts";
import { boundsOf, type NumberOption, type Option, type OptionSchema } from "./schema.ts";

const isText = (value: unknown): value is string => typeof value === "string";

function shown(value: unknown): string {
  if (isText(value)) return `"${value}"`;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return "an array";
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  return Object(value) === value ? "an object" : String(value);
}

function isNumberFor({ type, min = -Infinity, max = Infinity, exclusive }: NumberOption, value: unknown): boolean {
  if (typeof value !== "number" || !(type === "integer" ? Number.isSafeInteger : Number.isFinite)(value)) return false;
  return exclusive ? value > min && value < max : value >= min && value <= max;
}

/** What the value should have been, or false if it is good. */
function unmetNeed(option: Option, value: unknown): string | false {
  switch (option.type) {
    case "integer":
    case "number": {
      const kind = option.type === "integer" ? "a whole number" : "a number";
      return !isNumberFor(option, value) && `${kind} ${boundsOf(option)}`.trimEnd();
    }
    case "boolean":
      return typeof value !== "boolean" && "true or false";
    case "choice":
      return !(isText(value) && option.choices.includes(value)) && `one of ${option.choices.join(", ")}`;
    case "text":
      return !isText(value) && "text";
    case "column":
      return !isText(value) && "the name of a column";
    case "columns":
      return ![value].flat().every(isText) && "names of columns";
    case "output":
      return !(isText(value) && value !== "") && "the name of a file";
    case "function":
      return typeof value !== "function" && "a function";
    case "object":
      return typeof value !== "object" && "an object";
    case "signal":
      return typeof (value as AbortSignal).throwIfAborted !== "function" && "an AbortSignal";
  }
}

function checkValue(name: string, option: Option, value: unknown): void {
  const need = unmetNeed(option, value);
  const others = option.also ?? [];
  if (!need || others.some((type) => typeof value === type)) return;
  const needs = [need, ...others.map((type) => (type === "object" ? "an object" : `a ${type}`))];
  throw optionError(
    name,
    `must be ${needs.join(" or ")}, got ${shown(value)}${option.advice ? `; ${option.advice}` : ""}`,
  );
}

function unknownOption(owner: string, name: string, known: readonly string[]): InputError {
  const nearest = closest(name, known);
  const isMisspelt = known.length > 0 && distance(name, nearest) <= name.length / 2;
  const hint = isMisspelt
    ? worded`the nearest is ${mention(nearest)}`
    : `it has ${listNames(known, known.length) || "none"}`;
  return new InputError(worded`${owner} has no option "${name}"; ${hint}`, { code: "unknown-option", option: name });
}

/** Throws unless `options` is an object that `schema` allows. Returns them without those that are null or undefined. */
export function checkOptions<Options>(owner: string, schema: OptionSchema, options: Options): Options {
  if (typeof options !== "object" || options === null || Symbol.iterator in options) {
    throw new InputError(`the options of ${owner} must be an object, got ${shown(options)}`, { code: "bad-option" });
  }
  const values = options as Readonly<Record<string, unknown>>;
  const isGiven = (name: string): boolean => values[name] !== undefined && values[name] !== null;
  const unknown = Object.keys(values).find((name) => isGiven(name) && !Object.hasOwn(schema, name));
  if (unknown !== undefined) throw unknownOption(owner, unknown, Object.keys(schema));
  const given = Object.keys(schema).filter(isGiven);
  for (const name of given) checkValue(name, schema[name], values[name]);
  const method = String(values.method ?? schema.method?.default);
  for (const name of given) {
    const { methods } = schema[name];
    if (!methods || methods.includes(method)) continue;
    const owners = `the method${methods.length > 1 ? "s" : ""} ${methods.join(", ")}`;
    throw optionError(name, `applies to ${owners} only, not to ${method}`);
  }
  return Object.fromEntries(given.map((name) => [name, values[name]])) as Options;
}
