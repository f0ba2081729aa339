import { significant } from "../../numeric/format.ts";
import { mean, quantiles } from "../../numeric/statistics.ts";
import { range } from "../../numeric/vector.ts";
import { parityAccuracyBound } from "../../theory/descent/bounds.ts";
import { modelMeans, shallowModel } from "../../theory/descent/models.ts";
import { noisyDescent } from "../../theory/descent/noisy-descent.ts";
import { parity, parityFamily } from "../../theory/families/parities.ts";
import { cubeGrid, type Grid } from "../../theory/targets/grid.ts";
import type { Target } from "../../theory/targets/target.ts";
import { claim, estimateClaim, estimateMean } from "../framework/claims.ts";
import type { Findings, Lab } from "../framework/experiment.ts";

export const methods = { shallowModel, noisyDescent, parityAccuracyBound };
type ParityLab = Lab<"columns" | "width" | "steps" | "stepSize" | "noise" | "trials", typeof methods>;

const SIZES = 6;
const CONTROL_RUNS = 2;

/** Trains a fresh network on each target. Gives the accuracy of its sign on the whole cube, and its mean E|∇h|². */
async function train({ parameters, methods, random, task }: ParityLab, grid: Grid, targets: readonly Target[]) {
  const accuracies = new Float64Array(targets.length);
  const energies = new Float64Array(targets.length);
  for (const [i, target] of targets.entries()) {
    await task.checkpoint(i / targets.length);
    const { model, start } = methods.shallowModel({ columns: target.columns, width: parameters.width }, random);
    const trained = methods.noisyDescent(target, { ...parameters, model, start, grid, random });
    const labels = target.values(grid.x);
    const outputs = modelMeans(model, trained.parameters, grid, labels).values;
    accuracies[i] = mean(labels.map((y, at) => Number(outputs[at] >= 0 === y > 0)));
    energies[i] = mean(trained.gradientNorms.map((norm) => norm * norm));
  }
  return { accuracies, energies };
}

async function measure(lab: ParityLab, columns: number) {
  const { parameters, methods, random, task } = lab;
  task.begin(`training on ${columns} bits`);
  const family = parityFamily({ columns });
  const grid = cubeGrid(columns);
  const trainOn = (runs: number, draw: () => Target) => train(lab, grid, range(runs).map(draw));
  const unlabelled: Target = { columns, inputs: "signs", labels: "real", values: (x) => new Float64Array(x.rows) };
  const gradientNorm = Math.sqrt(mean((await trainOn(CONTROL_RUNS, () => unlabelled)).energies));
  return {
    size: family.size,
    gradientNorm,
    bound: methods.parityAccuracyBound({ ...parameters, gradientNorm, size: family.size }),
    parities: (await trainOn(parameters.trials, () => family.randomMember(random))).accuracies,
    bits: (await trainOn(CONTROL_RUNS, () => parity({ columns, support: [random.integer(columns)] }))).accuracies,
  };
}

export async function run(lab: ParityLab): Promise<Findings> {
  const { columns } = lab.parameters;
  const results: Awaited<ReturnType<typeof measure>>[] = [];
  for (let bits = Math.max(2, columns - 2 * (SIZES - 1)); bits < columns - 1; bits += 2) {
    results.push(await measure(lab, bits));
  }
  const largest = await measure(lab, columns);
  results.push(largest);
  // A bound of 1 says nothing.
  const bounded = results.filter(({ bound }, i) => bound < 1 || i === results.length - 1);
  return {
    claims: [
      ...bounded.map(({ size, bound, parities }) =>
        estimateClaim(
          `Mean accuracy over ${size} parities is within the bound`,
          bound,
          estimateMean(parities),
          "at most",
        ),
      ),
      claim(`On ${columns} bits, the median run on a random parity is at chance`, {
        predicted: 0.5,
        measured: quantiles(largest.parities, [0.5])[0],
        tolerance: 2 / Math.sqrt(largest.size),
        basis: "4 standard errors of guessing every label",
      }),
      claim(`On ${columns} bits, the same settings learn a single bit`, {
        predicted: 1,
        measured: mean(largest.bits),
        tolerance: 0.1,
        basis: "a fixed allowance for the noise in the weights",
      }),
    ],
    curves: [
      {
        title: "Accuracy after noisy descent, and its upper bound",
        xLabel: "parities in the family",
        yLabel: "accuracy",
        xScale: "log",
        series: [
          {
            label: "a random parity",
            points: results.map(({ size, bound, parities }) => ({
              x: size,
              predicted: bound,
              ...estimateMean(parities),
            })),
          },
          { label: "a single bit", points: results.map(({ size, bits }) => ({ x: size, ...estimateMean(bits) })) },
        ],
      },
    ],
    notes: [
      `Gradients are exact means over the cube. B = ${significant(largest.gradientNorm)} comes from runs whose labels are all 0.`,
    ],
  };
}
