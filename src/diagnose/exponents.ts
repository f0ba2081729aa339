import type { Projected } from "./basis.ts";
import { generativeOrder, labelPValues, ordersShown } from "./label-orders.ts";
import type { DiagnoseResult } from "./result.ts";
import { hermiteSpectrum, leadingOrder } from "./spectrum.ts";
import { suggestTransform } from "./transform.ts";

export type Exponents = Pick<DiagnoseResult, "informationExponent" | "generativeExponent" | "spectrum" | "transform">;

export const UNDETERMINED: Exponents = {
  informationExponent: null,
  generativeExponent: null,
  spectrum: [],
  transform: null,
};

export function exponentsOf(rows: Projected): Exponents {
  const spectrum = hermiteSpectrum(rows);
  const information = leadingOrder(spectrum);
  // No function of y can go below order 1, and every function of two values is a line through them.
  if (information === 1 || new Set(rows.y).size === 2) {
    return { informationExponent: information, generativeExponent: information, spectrum, transform: null };
  }
  const pValues = labelPValues(rows);
  const generative = generativeOrder(pValues, spectrum, rows.z.cols);
  const [lowest = Infinity] = ordersShown(pValues, spectrum);
  const toBeat = information ?? Infinity;
  const transform = lowest < toBeat ? suggestTransform(rows, lowest, toBeat) : null;
  return { informationExponent: information, generativeExponent: generative, spectrum, transform };
}
