import type { Matrix } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";
import { dot, sum, times } from "../../numeric/vector.ts";
import type { Task } from "../../passes/task.ts";
import type { Estimate } from "../framework/claims.ts";

const VALUES_AT_ONCE = 2 ** 16;

/** The means of several products of functions of Gaussian rows. `factors` gives each product's two factors. */
export async function gaussianProducts(
  { random, task }: { readonly random: Random; readonly task: Task },
  { rows, columns }: { readonly rows: number; readonly columns: number },
  factors: (x: Matrix) => (readonly [Float64Array, Float64Array])[],
): Promise<Estimate[]> {
  task.begin("sampling");
  const totals: { first: number; second: number }[] = [];
  const chunk = Math.ceil(VALUES_AT_ONCE / columns);
  for (let done = 0; done < rows; done += chunk) {
    await task.checkpoint(done / rows);
    factors(random.normalMatrix(Math.min(chunk, rows - done), columns)).forEach(([a, b], i) => {
      const products = times(a, b);
      totals[i] ??= { first: 0, second: 0 };
      totals[i].first += sum(products);
      totals[i].second += dot(products, products);
    });
  }
  return totals.map(({ first, second }) => ({
    measured: first / rows,
    standardError: Math.sqrt((second - first ** 2 / rows) / (rows * (rows - 1))),
  }));
}

/** Each family vanishes for relu at odd orders from 3, and for tanh at even ones. */
export function activationFor(order: number): string {
  return order % 2 === 0 ? "relu" : "tanh";
}
