/** Something the caller can mend: bad data, a bad option, a damaged model. Anything else thrown is a defect. */
export class InputError extends Error {
  override readonly name = "InputError";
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
