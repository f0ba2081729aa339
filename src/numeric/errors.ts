/** An option that a message names. Each interface spells it in its own way: as a flag, a key or a field. */
export interface Mention {
  readonly option: string;
  readonly value?: string;
}

export type Wording = string | Mention | readonly Wording[];

export const mention = (option: string, value?: string): Mention => ({ option, value });

/** A template that keeps its mentions apart from its text: worded`choose another with ${mention("target")}`. */
export function worded(texts: TemplateStringsArray, ...parts: readonly (Wording | number)[]): Wording {
  return texts.map((text, i) => [text, typeof parts[i] === "object" ? parts[i] : String(parts[i] ?? "")]);
}

export function spell(wording: Wording, spelling: (mention: Mention) => string): string {
  if (typeof wording === "string") return wording;
  return "option" in wording ? spelling(wording) : wording.map((part) => spell(part, spelling)).join("");
}

const asKey = ({ option, value }: Mention): string => `the option ${option}${value ? `: "${value}"` : ""}`;

export type ErrorCode =
  "bad-input" | "unknown-option" | "bad-option" | "no-such-column" | "new-class" | "would-overwrite" | "cannot-write";

export interface Fault {
  /** The default is "bad-input". */
  readonly code?: ErrorCode;
  /** The option at fault, in camel case. */
  readonly option?: string;
}

/** An `InputError` as plain data, which can pass between threads and processes. */
export interface Refusal extends Fault {
  readonly wording: Wording;
}

/** Something the caller can mend: bad data, a bad option, a damaged model. Anything else thrown is a defect. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly code: ErrorCode;
  readonly option: string | undefined;
  readonly #wording: Wording;

  constructor(wording: Wording, { code = "bad-input", option }: Fault = {}) {
    super(spell(wording, asKey));
    this.code = code;
    this.option = option;
    this.#wording = wording;
  }

  /** `new InputError(refusal.wording, refusal)` gives the error back. */
  get refusal(): Refusal {
    return { wording: this.#wording, code: this.code, option: this.option };
  }
}

/** The message opens with the option, and `complaint` goes on from there. */
export function optionError(option: string, complaint: Wording): InputError {
  return new InputError(worded`${mention(option)} ${complaint}`, { code: "bad-option", option });
}

/** Written so that NaN fails. */
export function requireInteger(name: string, value: number, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  const bounds = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
  throw new InputError(`${name} must be a whole number ${bounds}, got ${value}`);
}

export function requireChoice<T extends string>(name: string, value: string, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  throw new InputError(`${name} must be one of ${choices.join(", ")}; got "${value}"`);
}

/** Quoted names for a message, cut short when there are many. */
export function listNames(names: readonly string[], most = 8): string {
  const shown = names
    .slice(0, most)
    .map((name) => `"${name}"`)
    .join(", ");
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}
