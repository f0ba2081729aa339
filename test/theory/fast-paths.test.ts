import { expect, test } from "vitest";
import { populationRisk } from "../../src/gaussian/public.ts";
import { withWorkspace } from "../../src/kernel/workspace.ts";
import { identity, toRows } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { addScaled, largestMagnitude, range } from "../../src/numeric/vector.ts";
import { modelMeans } from "../../src/theory/descent/models.ts";
import { ClipNetwork, randomGrid, shallowModel } from "../../src/theory/public.ts";

const gap = (a, b) => largestMagnitude(addScaled(Float64Array.from(a), b, -1));

test.each([
  [1, 1],
  [7, 7],
  [11, 10],
])("the kernel's risk of %i relu units against %i axes is half the closed form", (neurons, width) => {
  const weights = new Random(neurons).normalMatrix(neurons, width);
  const teacher = { weights: identity(width) };
  const exact = populationRisk("relu", { weights }, teacher);
  const room = 4 * (neurons + width + 1) ** 2;
  withWorkspace(2 * room, (space) => {
    const [gradient, own, scratch] = [space.doubles(neurons * width), space.copy(weights.data), space.doubles(room)];
    const half = space.kernel.reluRiskAgainstAxes(
      gradient.byteOffset,
      own.byteOffset,
      neurons,
      width,
      scratch.byteOffset,
    );
    expect(2 * half + populationRisk("relu", { weights: [] }, teacher).value).toBeCloseTo(exact.value, 10);
    expect(
      gap(
        gradient.map((slope) => 2 * slope),
        exact.gradient.weights.flat(),
      ),
    ).toBeLessThan(1e-11);
  });
});

test.each(["tanh", "relu", Math.sin])("a shallow model's own means match a call for each row (%#)", (activation) => {
  const random = new Random(2);
  const { model, start } = shallowModel({ columns: 5, width: 3, activation }, random);
  const grid = randomGrid({ columns: 5, inputs: "gaussian" }, 301, random);
  const labels = random.normals(301);
  const [fast, plain] = [model, (...inputs) => model(...inputs)].map((form) => modelMeans(form, start, grid, labels));
  expect(
    gap(
      [fast.meanSquaredGradient, ...fast.descent, ...fast.values],
      [plain.meanSquaredGradient, ...plain.descent, ...plain.values],
    ),
  ).toBeLessThan(1e-12);
});

test("a clip network gives a batch the outputs and the mean gradient of its examples", () => {
  const random = new Random(3);
  // Every unit reads all the nodes before it.
  const edges = range(6).map((unit) => range(3 + unit));
  const starts = Int32Array.from(range(7), (unit) => edges.slice(0, unit).flat().length);
  const weights = Float64Array.from(edges.flat(), (source) => (source === 0 ? 0.4 : 0.3 * random.normal()));
  const network = new ClipNetwork({ inputs: 2, starts, sources: Int32Array.from(edges.flat()) }, weights);
  const examples = toRows(random.normalMatrix(19, 2)).map((x) => ({ x, y: random.uniform() }));
  const byHand = ({ x }) => {
    const nodes = [1, ...x];
    for (const [unit, own] of edges.entries()) {
      const total = own.reduce((sum, source) => sum + weights[starts[unit] + source] * nodes[source], 0);
      nodes.push(Math.min(1, Math.max(0, total)));
    }
    return nodes.at(-1);
  };
  expect(gap(network.predictAll(examples.map(({ x }) => x)), examples.map(byHand))).toBeLessThan(1e-14);
  const each = examples.reduce(
    (sum, one) => addScaled(sum, network.gradient([one]), 1 / 19),
    weights.map(() => 0),
  );
  expect(largestMagnitude(each)).toBeGreaterThan(0.01);
  expect(gap(network.gradient(examples), each)).toBeLessThan(1e-14);
});
