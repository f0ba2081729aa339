/** The teachers that the recovery suites run on. */
import type { TeacherOptions } from "../../test/recover/teachers.ts";

export interface Case extends TeacherOptions {
  readonly name: string;
}

type Shape = Omit<Case, "activation">;

const shape = (columns: number, width: number, rows: number, note = "", more: Partial<Shape> = {}): Shape => ({
  name: `d=${columns} m=${width} n=${rows}${note && `, ${note}`}`,
  columns,
  width,
  rows,
  ...more,
});
const using = (activations: string[], shapes: Shape[]): Case[] =>
  shapes.flatMap((one) => activations.map((activation) => ({ ...one, activation, name: `${activation} ${one.name}` })));
const identity = (size: number, rows: number): Shape => shape(size, size, rows, "W=I", { family: "identity" });
const signs = (order: number, columns: number, rows: number): Shape =>
  shape(columns, order, rows, "", { family: "signs", name: `d=${columns} n=${rows}, sign family of order ${order}` });
const noisy = (columns: number, width: number, rows: number): Shape =>
  shape(columns, width, rows, "10% noise", { noise: 0.1 });

export const CASES: readonly Case[] = [
  ...using(
    ["relu", "tanh"],
    [shape(20, 4, 5000), shape(50, 8, 20000), shape(100, 16, 50000), shape(200, 32, 100000), shape(10, 20, 20000)],
  ),
  ...using(["relu"], [identity(12, 10000), identity(20, 20000)]),
  ...using(["tanh"], [signs(3, 50, 5000), signs(3, 100, 10000), signs(3, 100, 2500)]),
  ...using(["relu"], [signs(4, 50, 5000), signs(4, 100, 10000)]),
  ...using(
    ["relu", "tanh"],
    [
      noisy(20, 4, 5000),
      noisy(50, 8, 20000),
      noisy(100, 16, 50000),
      noisy(10, 20, 20000),
      shape(50, 8, 20000, "uniform inputs", { inputs: "uniform" }),
      shape(50, 8, 20000, "correlated inputs", { inputs: "correlated" }),
      shape(50, 8, 20000, "twins 5° apart", { twins: 5 }),
      shape(50, 8, 1200, "3md rows"),
    ],
  ),
  ...using(["softplus", "gelu", "sigmoid"], [shape(50, 8, 20000), shape(10, 20, 20000)]),
];
