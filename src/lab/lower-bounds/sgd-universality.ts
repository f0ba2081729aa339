import { counted } from "../../numeric/format.ts";
import type { Random } from "../../numeric/random.ts";
import { mean } from "../../numeric/statistics.ts";
import { range } from "../../numeric/vector.ts";
import type { ClipNetwork, Example, StepOptions } from "../../theory/circuits/clip-network.ts";
import { compileParityLearner } from "../../theory/circuits/learners.ts";
import { claim, estimateRate, exactClaim, rateClaim } from "../framework/claims.ts";
import type { Findings, Lab } from "../framework/experiment.ts";

export const methods = {
  compileParityLearner,
  step: (network: ClipNetwork, batch: readonly Example[], options: StepOptions) => network.step(batch, options),
};
type SgdLab = Lab<"bits" | "smallBits" | "stepSize" | "trials", typeof methods>;

/** With this many examples beyond the number of bits, a run fails once in a million. */
const SPARE = 20;
const TEST_INPUTS = 1000;
const COMPARED_RUNS = 15;
const MOST_SPARE_SHOWN = 8;

function randomParity(bits: number, random: Random) {
  const support = random.shuffle(range(bits)).slice(0, Math.ceil(bits / 2));
  const label = (x: number[]): Example => ({ x, y: support.reduce((total, j) => total ^ x[j], 0) });
  return {
    draw: () => label(range(bits).map(() => random.integer(2))),
    everyExample: () => range(2 ** bits).map((i) => label(range(bits).map((j) => (i >> j) & 1))),
  };
}

function outputsOn(network: ClipNetwork, examples: readonly Example[]): Float64Array {
  return network.predictAll(examples.map(({ x }) => x));
}

function accuracy(network: ClipNetwork, examples: readonly Example[]): number {
  return mean(outputsOn(network, examples).map((output, i) => Number(Number(output > 0.5) === examples[i].y)));
}

/** The chance that so many random rows span GF(2)^bits. */
function fullRankChance(bits: number, examples: number): number {
  return range(bits).reduce((chance, i) => chance * (1 - 2 ** (i - examples)), 1);
}

async function largeRun({ parameters, methods, random, task }: SgdLab) {
  const { bits, stepSize } = parameters;
  task.begin(`learning a parity of ${bits} bits`);
  const network = methods.compileParityLearner({ inputs: bits, stepSize });
  const { draw } = randomParity(bits, random);
  let changes = 0;
  let mistakes = 0;
  for (let step = 0; step < bits + SPARE; step++) {
    await task.checkpoint(step / (bits + SPARE));
    const example = draw();
    if (network.predict(example.x) === 1 - example.y) mistakes++;
    if (methods.step(network, [example], { stepSize })) changes++;
  }
  return { units: network.units, changes, mistakes, accuracy: accuracy(network, range(TEST_INPUTS).map(draw)) };
}

/** For each number of spare examples, how many runs answer every input by then. */
async function exactRuns({ parameters, methods, random, task }: SgdLab): Promise<number[]> {
  const { smallBits: bits, stepSize, trials } = parameters;
  task.begin("counting the examples needed");
  const exact = new Array<number>(MOST_SPARE_SHOWN + 1).fill(0);
  for (let trial = 0; trial < trials; trial++) {
    await task.checkpoint(trial / trials);
    const network = methods.compileParityLearner({ inputs: bits, stepSize });
    const { draw, everyExample } = randomParity(bits, random);
    const examples = everyExample();
    let isExact = false;
    for (let spare = 1 - bits; spare <= MOST_SPARE_SHOWN; spare++) {
      methods.step(network, [draw()], { stepSize });
      isExact ||= spare >= 0 && outputsOn(network, examples).every((output, i) => output === examples[i].y);
      if (isExact) exact[spare]++;
    }
  }
  return exact;
}

async function smallAccuracy(lab: SgdLab, batch: "one" | "full", noise: number): Promise<number> {
  const { parameters, methods, random, task } = lab;
  const { smallBits: bits, stepSize } = parameters;
  const accuracies: number[] = [];
  while (accuracies.length < COMPARED_RUNS) {
    await task.checkpoint(accuracies.length / COMPARED_RUNS);
    const network = methods.compileParityLearner({ inputs: bits, stepSize });
    const { draw, everyExample } = randomParity(bits, random);
    const examples = everyExample();
    for (let step = 0; step < bits + SPARE; step++) {
      methods.step(network, batch === "full" ? examples : [draw()], { stepSize, noise, random });
    }
    accuracies.push(accuracy(network, examples));
  }
  return mean(accuracies);
}

export async function run(lab: SgdLab): Promise<Findings> {
  const { bits, smallBits, trials } = lab.parameters;
  const large = await largeRun(lab);
  const exact = await exactRuns(lab);
  lab.task.begin("comparing batches and noise");
  const atChance = {
    predicted: 0.5,
    tolerance: 0.1,
    basis: `a fixed allowance, for the mean of ${COMPARED_RUNS} runs`,
  };
  return {
    claims: [
      exactClaim(
        `After ${bits + SPARE} examples of a ${bits}-bit parity, accuracy on new inputs is 1`,
        1,
        large.accuracy,
        0,
      ),
      exactClaim("One step for each bit changed the weights", bits, large.changes, 0),
      exactClaim("An output of 0 or 1 was never wrong", 0, large.mistakes, 0),
      rateClaim(
        `On ${smallBits} bits, ${smallBits + 1} examples suffice as often as they have full rank`,
        fullRankChance(smallBits, smallBits + 1),
        { successes: exact[1], trials },
      ),
      exactClaim(
        "With noise of 1e-6 on every weight, accuracy is still 1",
        1,
        await smallAccuracy(lab, "one", 1e-6),
        0,
      ),
      claim("With the full-batch gradient, the same network stays at chance", {
        ...atChance,
        measured: await smallAccuracy(lab, "full", 0),
      }),
    ],
    curves: [
      {
        title: `One-sample SGD on a parity of ${smallBits} bits`,
        xLabel: "examples",
        yLabel: "share of runs that are exact",
        series: [
          {
            label: "compiled network",
            points: exact.map((runs, spare) => ({
              x: smallBits + spare,
              predicted: fullRankChance(smallBits, smallBits + spare),
              ...estimateRate(runs, trials),
            })),
          },
        ],
      },
    ],
    notes: [
      `The large network has ${counted(large.units, "unit")}. Its start is designed: this says nothing of random starts.`,
    ],
  };
}
