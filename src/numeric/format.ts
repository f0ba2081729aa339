/** Numbers and counts in sentences. */

/** Significant digits, with an exponent only where plain digits would be long. */
export function significant(value: number, digits = 3): string {
  const size = Math.abs(value);
  if (value === 0 || !Number.isFinite(value)) return String(value);
  if (size < 1e-3 || size >= 1e7) return value.toExponential(digits - 1);
  return size >= 10 ** (digits - 1) ? value.toFixed(0) : value.toPrecision(digits);
}

/** "1 row", "1,756 rows". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  // Intl would add tens of milliseconds to start-up.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? singular : plural}`;
}
