import { expect, test } from "vitest";
import { predictionBatches } from "../../src/commands/predict.ts";
import { fit } from "../../src/index.ts";
import { fromRows } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { range } from "../../src/numeric/vector.ts";

test("a model's gradient is in the table's own units, through logarithms and past a category", async () => {
  const random = new Random(1);
  const rows = range(150).map((i) => {
    const [a, b] = [1e-6 * Math.exp(2 * random.normal()), 1e5 * random.normal()];
    return { site: "abc"[i % 3], a, b, y: Math.log(a) + 2e-5 * b + (i % 3) + 0.001 * random.normal() };
  });
  const { model } = await fit(rows, { log: "a", quick: true });
  const { gradients } = model.predict(rows.slice(0, 5), { gradients: true });
  expect(Object.keys(gradients)).toEqual(["a", "b"]);
  for (const i of range(5)) {
    expect(gradients.a[i] * rows[i].a).toBeCloseTo(1, 2);
    expect(gradients.b[i] / 2e-5).toBeCloseTo(1, 2);
  }
  const [columns] = predictionBatches(model.predictor, fromRows([[0, 0, 1e-6, 0]]), 0.9, [], model.gradientsAt);
  expect(columns.slice(-2).map(({ name }) => name)).toEqual(["d_a", "d_b"]);
});

test("a model of classes has no gradient", async () => {
  const rows = range(40).map((i) => ({ a: Math.sin(i), y: Math.sin(i) > Math.cos(5 * i) ? "on" : "off" }));
  const { model } = await fit(rows, { quick: true });
  expect(() => model.predict(rows, { gradients: true })).toThrow("one response, and that a number");
});
