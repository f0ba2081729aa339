import { expect, test } from "vitest";
import { concordance, concordanceAsR2 } from "../../src/numeric/concordance.ts";
import { Random } from "../../src/numeric/random.ts";
import { range, sum } from "../../src/numeric/vector.ts";

const random = new Random(3);
const drawn = (levels) => Float64Array.from(range(40), () => Math.floor(levels * random.uniform()));
const [y, event, predicted] = [drawn(9), drawn(2), drawn(7)];
const weights = drawn(3).map((value) => value + 0.5);

function byEveryPair(own, partOf) {
  let [agreeing, pairs] = [0, 0];
  for (const i of range(40)) {
    for (const j of range(40)) {
      if (partOf(i) !== partOf(j) || !event[i] || !(y[j] > y[i] || (y[j] === y[i] && !event[j]))) continue;
      pairs += own[i] * own[j];
      agreeing += (own[i] * own[j] * (1 + Math.sign(predicted[j] - predicted[i]))) / 2;
    }
  }
  return agreeing / pairs;
}

test.each([[[40]], [[15, 25]]])("equals a count of every pair within parts of %j, with its derivatives", (sizes) => {
  const partOf = (i) => i < sizes[0];
  const { value, influences } = concordance({ y, event, weights }, predicted, sizes);
  expect(value).toBeCloseTo(byEveryPair(weights, partOf), 12);
  for (const i of range(40)) {
    const slope = (byEveryPair(weights.with(i, weights[i] + 1e-6), partOf) - value) / 1e-6;
    expect(influences[i]).toBeCloseTo(slope * sum(weights), 5);
  }
});

test("implies the R² of normal values", () => {
  const signal = random.normals(20_000);
  const values = signal.map((value) => value + random.normal());
  const ones = values.map(() => 1);
  expect(concordanceAsR2(concordance({ y: values, event: ones, weights: ones }, signal).value)).toBeCloseTo(0.5, 1);
});
