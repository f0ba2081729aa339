import { describe, expect, test } from "vitest";
import { toActivation } from "../../src/gaussian/activations.ts";
import { withWorkspace } from "../../src/kernel/workspace.ts";
import { DenseLayer } from "../../src/layer/dense.ts";
import { blocksOf, parameterCount } from "../../src/layer/parameters.ts";
import { layerValues, withStack } from "../../src/layer/stack.ts";
import { rowsOf, transpose } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { addScaled, dot, largestMagnitude, range, scale } from "../../src/numeric/vector.ts";

const gap = (a, b) => largestMagnitude(addScaled(Float64Array.from(a), b, -1));

function plainValues(layers, x) {
  const through = (inputs, { weights, biases, activation }) =>
    rowsOf(weights).map((own, unit) => (activation?.value ?? Number)(dot(own, inputs) + biases[unit]));
  return rowsOf(x).flatMap((inputs) => layers.reduce(through, inputs));
}

describe.each([
  { sizes: [1, 1], activation: "tanh", rows: 1 },
  { sizes: [5, 3, 1], activation: "relu", rows: 33 },
  { sizes: [4, 1, 3], activation: Math.sin, rows: 240 },
  { sizes: [2, 130, 1], activation: "tanh", rows: 5 },
  { sizes: [3, 0, 2], activation: "tanh", rows: 9 },
  { sizes: [3, 6, 5, 3], activation: "gelu", rows: 481 },
  { sizes: [2, 5, 4, 3, 2, 10], activation: "tanh", rows: 243 },
])("layers of $sizes units on $rows rows", ({ sizes, activation, rows }) => {
  const random = new Random(rows);
  const shapes = sizes.slice(1).map((units, i) => ({
    inputs: sizes[i],
    units,
    activation: i + 2 < sizes.length ? toActivation(activation) : undefined,
  }));
  const layersAt = (vector) => blocksOf(shapes, vector).map((block, i) => ({ ...shapes[i], ...block }));
  const parameters = scale(random.normals(parameterCount(shapes)), 0.5);
  const x = random.normalMatrix(rows, sizes[0]);

  test("give the values of plain loops, whatever the workspace held", () => {
    withWorkspace(1e5, (space) => space.uninitialised(1e5).fill(Number.NaN));
    const { data } = layerValues(layersAt(parameters), x);
    expect(data.every(Number.isFinite)).toBe(true);
    expect(gap(data, plainValues(layersAt(parameters), x))).toBeLessThan(1e-12);
  });

  test("give the gradient of finite differences", () => {
    const outputs = sizes.at(-1);
    const y = random.normals(rows * outputs);
    const gradient = withStack(shapes, { rows, withSlopes: true }, (stack) => {
      stack.parameters.set(parameters);
      stack.forEachTile(x, (start, count) => {
        for (const k of range(outputs)) {
          for (const t of range(count)) {
            const at = k * stack.tile + t;
            stack.outputErrors[at] = (stack.outputs[at] - y[(start + t) * outputs + k]) / rows;
          }
        }
        stack.backward(count);
      });
      return stack.gradient.slice();
    });
    const lossAt = (index, shift) => {
      const errors = addScaled(
        y.slice(),
        plainValues(layersAt(parameters.with(index, parameters[index] + shift)), x),
        -1,
      );
      return dot(errors, errors) / (2 * rows);
    };
    const differences = parameters.map((_, i) => (lossAt(i, 1e-6) - lossAt(i, -1e-6)) / 2e-6);
    expect(gradient.every(Number.isFinite)).toBe(true);
    expect(gap(gradient, differences)).toBeLessThan(1e-7);
  });
});

test.each([
  ["by-observation", 1e-14],
  ["by-input", 1e-14],
  ["by-input-single", 1e-5],
])("a layer reads a tile laid out %s", (layout, tolerance) => {
  const random = new Random(1);
  const [x, activation] = [random.normalMatrix(16, 5), toActivation("tanh")];
  const parameters = { weights: random.normalMatrix(3, 5), biases: random.normals(3) };
  withWorkspace(1000, (space) => {
    const data = layout === "by-input-single" ? space.floats(80) : space.doubles(80);
    data.set((layout === "by-observation" ? x : transpose(x)).data);
    const layer = new DenseLayer(space, parameters, { inputs: { layout, data }, tile: 16, activation });
    layer.forward(16);
    const found = transpose({ rows: 3, cols: 16, data: layer.values }).data;
    expect(gap(found, plainValues([{ ...parameters, activation }], x))).toBeLessThan(tolerance);
  });
});
