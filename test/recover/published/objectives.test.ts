import { expect, test } from "vitest";
import { matrix, rowsOf } from "../../../src/numeric/matrix.ts";
import { Random } from "../../../src/numeric/random.ts";
import { dot } from "../../../src/numeric/vector.ts";
import { Task } from "../../../src/passes/task.ts";
import { minimise } from "../../../src/recover/published/minimise.ts";
import { designedObjective, truncatedObjective } from "../../../src/recover/published/public.ts";
import { squaredError } from "../../../src/recover/published/squared-error.ts";
import reference from "../../gaussian/reference.json" with { type: "json" };
import { planted } from "./teacher.ts";

const design = reference.designed_objective;
const teacher = { weights: design.teacher_w, outputs: design.teacher_a };

function expectGradient(f, at) {
  const { gradient } = f(at);
  for (let i = 0; i < at.length; i++) {
    const [up, down] = [1e-6, -1e-6].map((step) => f(at.map((value, j) => (i === j ? value + step : value))).value);
    expect(gradient[i]).toBeCloseTo((up - down) / 2e-6, 6);
  }
}

const flattened = (objective) => (parameters) => {
  const { value, gradient } = objective(matrix(3, 3, parameters));
  return { value, gradient: Float64Array.from(gradient.flat()) };
};

test("G has the reference value, minimum and row lengths", async () => {
  const objective = await designedObjective("relu", teacher, design);
  expect(objective(design.B).value).toBeCloseTo(design.value, 13);
  const { value, parameters } = await minimise(flattened(objective), Float64Array.from(design.B.flat()), new Task());
  expect(value).toBeCloseTo(design.minimum, 12);
  const squares = rowsOf(matrix(3, 3, parameters))
    .map((row) => dot(row, row))
    .sort();
  for (const [i, square] of squares.entries()) expect(square).toBeCloseTo(design.squared_row_norms_at_minimum[i], 6);
});

test("G from samples agrees with G from the teacher", async () => {
  const x = new Random(4).normalMatrix(100_000, 3);
  const y = rowsOf(x).map((row) =>
    dot(
      design.teacher_a,
      row.map((t) => Math.max(t, 0)),
    ),
  );
  expect(Math.abs((await designedObjective("relu", { x, y }, design))(design.B).value - design.value)).toBeLessThan(
    0.06,
  );
});

test("the truncated loss is the risk's parts of orders 2 and 4", async () => {
  for (const entry of reference.population_risks.cases) {
    const objective = await truncatedObjective("relu", { weights: entry.teacher_w, outputs: entry.teacher_a });
    expect(objective({ weights: entry.student_w, outputs: entry.student_a }).value).toBeCloseTo(
      entry.relu_c2sq_f2_plus_c4sq_f4,
      13,
    );
  }
});

test("every gradient matches differences", async () => {
  const random = new Random(6);
  const oblique = { weights: random.normalMatrix(3, 3), outputs: [1, 0.5, 0.2] };
  for (const assume of ["orthogonal", "independent"]) {
    expectGradient(
      flattened(await designedObjective("gelu", oblique, { assume })),
      random.normals(9).map((v) => v / 2),
    );
  }
  const truncated = await truncatedObjective("relu", oblique);
  expectGradient((parameters) => {
    const { value, gradient } = truncated({
      weights: matrix(2, 3, parameters.slice(0, 6)),
      outputs: parameters.slice(6),
    });
    return { value, gradient: [...gradient.weights.flat(), ...gradient.outputs] };
  }, random.normals(8));
  const problem = planted({ inputs: 3, outputs: [1], rows: 301, seed: 7, activation: "silu" });
  const weights = problem.y.map(() => random.uniform());
  expectGradient(
    (parameters) => squaredError({ ...problem, weights }, problem.activation, parameters),
    random.normals(16),
  );
});
