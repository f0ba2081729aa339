import { expect, test } from "vitest";
import { classProbabilities } from "../../src/families/classes.ts";
import { familyOf, fittedResponses, headCount } from "../../src/families/law.ts";
import { likelihood } from "../../src/fit/objective/likelihood.ts";
import { penalised } from "../../src/fit/objective/optimise.ts";
import { orthonormalGauge } from "../../src/fit/objective/orthonormal.ts";
import { evaluateLink, parameterCount } from "../../src/model/link.ts";
import { matrix, mirrorLower, selectSquare } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { addScaled, dot, largestMagnitude, norm, range, sum } from "../../src/numeric/vector.ts";

const student = {
  kind: "continuous",
  hurdle: null,
  logarithmic: false,
  shift: 0.3,
  unit: 1.5,
  varying: false,
  logScale: -0.2,
  floor: 0.05,
  scaleLimit: 8,
  degrees: 5,
  degreeChoices: [5],
  spentShare: 0.1,
};
const counts = { kind: "count", unit: 1, logMean: 0.4, dispersion: 0.3 };
const LAWS = {
  "constant scale": [student],
  "a pile at each end, mirrored": [{ ...student, varying: true, mirrored: true, hurdle: -1.5, cap: 0 }],
  "varying scale, logs and a hurdle": [{ ...student, varying: true, logarithmic: true, hurdle: 0 }],
  counts: [counts],
  classes: [{ kind: "classes", count: 4 }],
  "three responses": [{ ...student, varying: true }, { kind: "classes", count: 4 }, counts],
};

function setUp(laws, rows) {
  const random = new Random(4);
  const shape = { inputs: 5, dimension: 2, units: 3, heads: sum(laws.map(headCount)) };
  const link = { ...shape, parameters: random.normals(parameterCount(shape)).map((value) => 0.4 * value) };
  const y = matrix(
    rows,
    laws.length,
    new Float64Array(rows * laws.length).map(() => random.integer(4)),
  );
  const block = {
    x: random.normalMatrix(rows, 5),
    y,
    weights: new Float64Array(rows).map(() => random.uniform(0.5, 2)),
  };
  return { random, link, block };
}

const moved = (link, direction, length) => ({
  ...link,
  parameters: addScaled(link.parameters.slice(), direction, length),
});

test.each(Object.entries(LAWS))("the gradient matches finite differences with %s", (_, laws) => {
  const { random, link, block } = setUp(laws, 301);
  const direction = random.normals(link.parameters.length);
  const loss = (length) => likelihood(block, moved(link, direction, length), laws).loss;
  expect(dot(likelihood(block, link, laws).gradient, direction) / ((loss(1e-6) - loss(-1e-6)) / 2e-6)).toBeCloseTo(
    1,
    6,
  );
});

test("the information for classes is the expected outer product of the gradient", () => {
  const laws = LAWS.classes;
  const { link, block } = setUp(laws, 1);
  const size = link.parameters.length;
  const shares = classProbabilities(evaluateLink(link, block.x).heads).data;
  const expected = new Float64Array(size * size);
  shares.forEach((share, label) => {
    const { gradient } = likelihood({ x: block.x, y: matrix(1, 1, Float64Array.of(label)), weights: null }, link, laws);
    for (let i = 0; i < size * size; i++)
      expected[i] += block.weights[0] * share * gradient[Math.floor(i / size)] * gradient[i % size];
  });
  for (const [single, tolerance] of [
    [false, 1e-13],
    [true, 1e-5],
  ]) {
    const fisher = mirrorLower(likelihood(block, link, laws, { curvature: { rows: 1, single } }).fisher);
    expect(largestMagnitude(addScaled(fisher.data, expected, -1))).toBeLessThan(tolerance);
  }
});

test.each([
  ["Student", { ...student, varying: true }, -300, 300, 0.05],
  ["log-Student", { ...student, logarithmic: true, unit: 0.1, degrees: 50 }, 0.0025, 20, 0.005],
  ["negative binomial", counts, 0, 200, 1],
])("the %s likelihood sums to one, so that evidence compares across laws", (_, law, low, high, step) => {
  const { link, block } = setUp([law], 1);
  let total = 0;
  for (let y = low; y < high; y += step) {
    const one = { x: block.x, y: matrix(1, 1, Float64Array.of(y)), weights: null };
    const { loss, heads } = likelihood(one, link, [law]);
    total += step * Math.exp(-loss - familyOf(law).normaliser(law, fittedResponses([law], one, heads)[0]));
  }
  expect(total).toBeCloseTo(1, 5);
});

test("the gauge keeps the function, and the penalised gradient allows for it", () => {
  const laws = [student];
  const { random, link: free, block } = setUp(laws, 50);
  const gauged = (link) => ({ ...link, parameters: orthonormalGauge(link) });
  const link = gauged(free);
  expect(likelihood(block, link, laws).loss).toBeCloseTo(likelihood(block, free, laws).loss, 10);
  const precisions = link.parameters.map(() => random.uniform(1, 30));
  const at = (point) => penalised(point, precisions, likelihood(block, point, laws));
  const direction = random.normals(precisions.length);
  const value = (length) => at(gauged(moved(link, direction, length))).value;
  expect(dot(at(link).gradient, direction) / ((value(1e-6) - value(-1e-6)) / 2e-6)).toBeCloseTo(1, 6);
});

test("with many heads, the blocks are those of the whole matrix, and sketches give nearly the same", () => {
  const laws = [{ kind: "classes", count: 8 }, student];
  const { link, block } = setUp(laws, 2000);
  const informationOf = (rows, form) => likelihood(block, link, laws, { curvature: { rows, single: false, form } });
  const whole = informationOf(2000).fisher;
  const errorOf = (own, start) => {
    const exact = mirrorLower(
      selectSquare(
        whole,
        range(own.rows).map((i) => start + i),
      ),
    ).data;
    return norm(addScaled(mirrorLower(own).data, exact, -1)) / norm(exact);
  };
  const { fisher, headBlocks } = informationOf(2000 * link.heads, "blocks");
  expect(headBlocks).toHaveLength(9);
  expect(errorOf(fisher, 0)).toBeLessThan(1e-12);
  for (const [head, own] of headBlocks.entries())
    expect(errorOf(own, fisher.rows + head * own.rows)).toBeLessThan(1e-12);
  expect(errorOf(informationOf(2000, "blocks").fisher, 0)).toBeLessThan(0.15);
});
