/** What the checks compare: the same few things from every learner's result. */
import { expect } from "vitest";
import { errorBetween } from "../support/simulate.ts";
import { FRESH_ROWS, GRADIENT, INPUTS, NOISE, neuron, TRUTH } from "./tables.ts";

/** "The same" for an iterated fit: about a tenth of the best method's statistical error on the battery's table. */
export const ITERATED = 1e-3;
export const ROUNDING = 1e-9;

const unitLength = (weights) => weights.map((weight) => weight / Math.hypot(...weights));

/** Units in which a table may be written: a value v becomes scale x v + offset. */
export const PLAIN_UNITS = Object.fromEntries([...INPUTS, "y"].map((name) => [name, { scale: 1, offset: 0 }]));

export const inUnits = (rows, units) =>
  rows.map((row) => ({
    ...Object.fromEntries(
      Object.entries(row).map(([name, value]) => [name, units[name].scale * value + units[name].offset]),
    ),
    [GRADIENT]: Object.fromEntries(
      INPUTS.map((name) => [name, (row[GRADIENT][name] * units.y.scale) / units[name].scale]),
    ),
  }));

/** Directions are listed by INPUTS, and everything is in the plain units, whatever the table's were. */
export function answerOf(result, units = PLAIN_UNITS) {
  const weights = result.directions ?? result.neurons.map((found) => found.weights);
  const predicted = result.model?.predict(inUnits(FRESH_ROWS, units)).prediction;
  return {
    size: result.dimension ?? result.width,
    verdict: [result.status, result.activation, result.informationExponent, result.generativeExponent],
    angleError: result.subspaceAngle ?? result.neurons?.[0]?.angleError ?? 0,
    directions: weights.map((row) =>
      unitLength(INPUTS.map((name) => row[result.columns.indexOf(name)] * units[name].scale)),
    ),
    predictions: predicted?.map((y) => (y - units.y.offset) / units.y.scale) ?? [],
  };
}

const differences = (a, b) => a.map((value, i) => Math.abs(value - b[i]));

/** Signs count: a method has one rule for them. */
export function expectSameDirections(answer, expected, tolerance) {
  expect(answer.size, "dimension or width").toBe(expected.size);
  const gaps = differences(answer.directions.flat(), expected.directions.flat());
  expect(Math.hypot(...gaps), "directions").toBeLessThan(tolerance);
}

/** A link is always an iterated fit, even on directions that are exact. */
export function expectSame(answer, expected, tolerance) {
  expectSameDirections(answer, expected, tolerance);
  // fit estimates this by simulation. Counting four copies as new rows would halve it.
  expect(Math.abs(answer.angleError - expected.angleError), "reported error").toBeLessThanOrEqual(
    0.2 * expected.angleError,
  );
  expect(answer.verdict).toEqual(expected.verdict);
  expect(Math.max(0, ...differences(answer.predictions, expected.predictions)), "predictions").toBeLessThan(ITERATED);
}

/** One direction near the true one; and a model, if there is one, that errs by less than the noise. */
export function expectTruth({ size, directions, predictions }, standardError) {
  expect(size, "dimension or width").toBe(1);
  expect(errorBetween(directions, [Object.values(TRUTH)]), "direction").toBeLessThan(2.5 * standardError);
  const errors = predictions.map((y, i) => y - neuron(FRESH_ROWS[i]));
  expect(Math.hypot(...errors) / Math.sqrt(FRESH_ROWS.length), "predictions").toBeLessThan(NOISE);
}
