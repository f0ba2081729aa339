import fc from "fast-check";
import { expect, test } from "vitest";
import { range } from "../../src/numeric/vector.ts";
import { ClipNetwork, compileController, compileLearner, compileParityLearner, Random } from "../../src/theory.ts";

const everyInput = (bits) => range(2 ** bits).map((i) => range(bits).map((j) => (i >> j) & 1));

function expectGradientMatchesDifferences(network, examples, step) {
  const loss = () => examples.reduce((total, { x, y }) => total + (network.predict(x) - y) ** 2, 0) / examples.length;
  const gradient = network.gradient(examples);
  expect(gradient.some((value) => value !== 0)).toBe(true);
  for (const [edge, weight] of network.weights.entries()) {
    network.weights[edge] = weight + step;
    const above = loss();
    network.weights[edge] = weight - step;
    expect(gradient[edge]).toBeCloseTo((above - loss()) / (2 * step), 6);
    network.weights[edge] = weight;
  }
}

test("gates compute their truth tables, and pass no gradient", () => {
  const network = compileController({ inputs: 4, writes: 1, stepSize: 1 }, (gates) => {
    const { and, or, not, xor, threshold, constant, x } = gates;
    const heavy = threshold(
      [
        [x[0], 2],
        [x[1], -1],
        [x[3], 1],
      ],
      2,
    );
    return { know: constant(true), guess: xor(or(and(x[0], not(x[1])), x[2], constant(false)), heavy) };
  });
  for (const x of everyInput(4)) {
    const expected = ((x[0] & (1 - x[1])) | x[2]) ^ Number(2 * x[0] - x[1] + x[3] >= 2);
    expect(network.predict(x)).toBe(expected);
    expect(network.step([{ x, y: 1 - expected }], { stepSize: 1 })).toBe(false);
  }
});

test("backpropagation matches differences, on a plain graph and on a compiled one", () => {
  const graph = { inputs: 2, starts: Int32Array.of(0, 3, 6, 9), sources: Int32Array.of(0, 1, 2, 0, 2, 3, 1, 3, 4) };
  const plain = new ClipNetwork(graph, Float64Array.of(0.3, 0.2, -0.1, 0.1, 0.4, 0.5, 0.1, 0.3, 0.6));
  expectGradientMatchesDifferences(
    plain,
    [
      { x: [1, 0], y: 1 },
      { x: [1, 1], y: 0 },
    ],
    1e-6,
  );
  const compiled = compileParityLearner({ inputs: 4, stepSize: 0.5 });
  compiled.step([{ x: [1, 0, 1, 1], y: 1 }], { stepSize: 0.5 });
  expectGradientMatchesDifferences(compiled, [{ x: [1, 1, 0, 1], y: 0 }], 1e-6);
});

test("SGD runs any compiled learner: here, the one that learns a conjunction", () => {
  const bits = fc.array(fc.nat(1), { minLength: 4, maxLength: 4 });
  const examples = fc.array(fc.record({ x: bits, y: fc.nat(1) }), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(examples, fc.constantFrom(1, 0.3, 0.001), (stored, stepSize) => {
      const network = compileLearner({ inputs: 4, samples: stored.length, stepSize }, ({ and, or, not }, seen, x) =>
        and(...x.map((bit, j) => or(bit, ...seen.map((example) => and(example.y, not(example.x[j])))))),
      );
      for (const example of stored) expect(network.step([example], { stepSize })).toBe(true);
      const required = range(4).filter((j) => stored.every(({ x, y }) => y === 0 || x[j] === 1));
      for (const x of everyInput(4)) expect(network.predict(x)).toBe(Number(required.every((j) => x[j] === 1)));
    }),
  );
});

test("one-sample SGD learns a 64-bit parity in exactly 64 changes, never answering wrongly", () => {
  const random = new Random(7);
  const secret = range(64).map(() => random.integer(2));
  const network = compileParityLearner({ inputs: 64, stepSize: 0.125 });
  let changes = 0;
  for (const _ of range(84)) {
    const x = range(64).map(() => random.integer(2));
    const y = x.reduce((total, bit, j) => total ^ (bit & secret[j]), 0);
    expect(network.predict(x)).not.toBe(1 - y);
    changes += Number(network.step([{ x, y }], { stepSize: 0.125 }));
  }
  expect(changes).toBe(64);
  expect(range(64).map((j) => network.predict(range(64).map((i) => Number(i === j))))).toEqual(secret);
});

test("a circuit that is not Boolean, or not wired to itself, is refused", () => {
  const compile = (guess, stepSize = 1) => compileLearner({ inputs: 2, samples: 1, stepSize }, guess);
  expect(() => compile(({ threshold }, _, x) => threshold([[x[0], 0.5]], 1))).toThrow(/whole numbers/);
  expect(() => compile(() => undefined)).toThrow(/a wire/);
  expect(() => compile((_gates, _seen, x) => x[0], 2)).toThrow(/at most 1/);
});
