import { toActivation } from "../../gaussian/activations.ts";
import { hermiteCoefficients, secondMoment } from "../../gaussian/coefficients.ts";
import { difference, populationRisk, riskByOrder } from "../../gaussian/risk.ts";
import { randomUnitRows } from "../../generate/teacher.ts";
import { dot, range, sum } from "../../numeric/vector.ts";
import { forward } from "../../theory/targets/layers.ts";
import { claim, estimateClaim, estimateMean } from "../framework/claims.ts";
import type { Claim, Curve, Findings, Lab } from "../framework/experiment.ts";

export const methods = { populationRisk, riskByOrder };

const ORDER = 400;
const PLOTTED_ORDERS = 12;

export async function run(lab: Lab<"rows" | "columns" | "width", typeof methods>): Promise<Findings> {
  const { parameters, methods, random, task } = lab;
  const { rows, columns, width } = parameters;
  const [student, teacher] = range(2).map(() => ({
    weights: randomUnitRows(width, columns, random),
    outputs: random.normals(width),
  }));
  const { weights, outputs } = difference(student, teacher);
  const x = random.normalMatrix(rows, columns);
  const claims: Claim[] = [];
  const curves: Curve[] = [];
  for (const name of ["relu", "erf", "square"]) {
    await task.checkpoint();
    const exact = methods.populationRisk(name, student, teacher).value;
    const parts = methods.riskByOrder(name, student, teacher, ORDER);
    const coefficients = hermiteCoefficients(name, ORDER);
    // No order's tensor distance exceeds the squared sum of the outputs' sizes.
    const tail = Math.abs(secondMoment(name) - dot(coefficients, coefficients)) + 1e-12;
    const sampled = estimateMean(forward(toActivation(name), [{ weights }], outputs, x).map((error) => error * error));
    claims.push(
      claim(`For ${name}, the series to order ${ORDER} sums to the closed form`, {
        predicted: exact,
        measured: sum(parts),
        tolerance: tail * sum(outputs.map(Math.abs)) ** 2,
        basis: "the bound on the rest of the series",
      }),
      estimateClaim(`For ${name}, Monte Carlo agrees with the closed form`, exact, sampled),
    );
    const points = range(PLOTTED_ORDERS + 1).map((order) => ({
      x: order,
      predicted: exact,
      measured: sum(parts.slice(0, order + 1)),
    }));
    curves.push({
      title: `The series for ${name} against the closed form`,
      xLabel: "highest Hermite order",
      yLabel: "risk",
      series: [{ label: name, points }],
    });
  }
  return { claims, curves };
}
