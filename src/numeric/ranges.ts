import { InputError } from "./errors.ts";

/** Both ends are allowed. Written so that NaN fails. */
export function requireBetween(name: string, value: number, least: number, most = Number.MAX_VALUE): number {
  if (typeof value === "number" && value >= least && value <= most) return value;
  const bounds = most === Number.MAX_VALUE ? `of at least ${least}` : `from ${least} to ${most}`;
  throw new InputError(`${name} must be a number ${bounds}, got ${value}`);
}

export function requirePositive(name: string, value: number): number {
  if (Number.isFinite(value) && value > 0) return value;
  throw new InputError(`${name} must be a number above 0, got ${value}`);
}

/** Strictly between 0 and 1. */
export function requireProbability(name: string, value: number): number {
  if (typeof value === "number" && value > 0 && value < 1) return value;
  throw new InputError(`${name} must be a number between 0 and 1, got ${value}`);
}
