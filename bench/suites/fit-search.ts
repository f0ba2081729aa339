/** The search alone: the rows that hard links need beside Adam, its agreement with itself, and its time on large problems. */
import { readdirSync, writeFileSync } from "node:fs";
import { fit } from "../../dist/node.js";
import { Random } from "../../src/numeric/random.ts";
import { dot, range } from "../../src/numeric/vector.ts";
import { errorBetween, rSquared, type Simulation, share, simulate } from "../../test/support/simulate.ts";
import { arenaLines } from "../fit/arena.ts";
import { FRESH_SEED } from "../fit/links.ts";
import { dataPath, percent, type Xy } from "../fit/reference.ts";
import { type BenchOptions, printTable, runPeer, scratchPath, timed } from "../harness.ts";

const QUICK = { quick: true };

type Draw = (rows: number, columns: number, seed: number) => { train: Xy; test: Xy };

function hidden(directions: number, response: Simulation["response"]): Draw {
  return (rows, columns, seed) => {
    const { data, draw } = simulate({ rows, columns, directions, response, seed });
    return { train: data, test: draw(2000) };
  };
}

function onSigns(response: (x: number[]) => number): Draw {
  return (rows, columns, seed) => {
    const random = new Random(seed);
    const draw = (count: number): Xy => {
      const x = range(count).map(() => range(columns).map(() => random.sign()));
      return { x, y: x.map((row) => response(row) + 0.1 * random.normal()) };
    };
    return { train: draw(rows), test: draw(2000) };
  };
}

const HARD_LINKS: Record<string, Draw> = {
  "sin(3z)": hidden(1, ([z]) => Math.sin(3 * z)),
  "z² exp(-z²)": hidden(1, ([z]) => z * z * Math.exp(-z * z)),
  "sign(z1 z2 z3)": hidden(3, ([a, b, c], random) => Math.sign(a * b * c) + 0.1 * random.normal()),
  "Parity of 3": onSigns(([a, b, c]) => a * b * c),
  "Parity of 4": onSigns(([a, b, c, d]) => a * b * c * d),
  "x1 + x1 x2 x3 x4": onSigns(([a, b, c, d]) => a + a * b * c * d),
  He3: hidden(1, ([z]) => z ** 3 - 3 * z),
  He4: hidden(1, ([z]) => z ** 4 - 6 * z * z),
  "z1 z2 z3": hidden(3, ([a, b, c]) => a * b * c),
};

/** Above what x1 alone explains of x1 + x1 x2 x3 x4. */
const LEARNT = 0.6;

type Scorer = (train: Xy, test: Xy) => Promise<number>;

const fewdim: Scorer = async (train, test) =>
  rSquared((await fit(train, QUICK)).model?.predict(test.x).prediction as number[], test.y);

const adam: Scorer = async (train, test) => {
  const paths = Object.entries({ train, test }).map(([name, { x, y }]) => {
    const path = scratchPath(`adam-${name}.csv`);
    writeFileSync(path, x.map((row, i) => [...row, y[i]]).join("\n"));
    return path;
  });
  return runPeer<number>("python", ["bench/peers/adam.py", ...paths]);
};

/** The least of 125, 250, 500, ... rows from which most of an odd number of seeds learn the link. */
async function rowsNeeded(score: Scorer, draw: Draw, columns: number, seeds: number, most: number): Promise<string> {
  for (let rows = 125; rows <= most; rows *= 2) {
    const learnt: boolean[] = [];
    const hasMajority = (): boolean =>
      [true, false].some((own) => learnt.filter((one) => one === own).length > seeds / 2);
    for (let seed = 0; !hasMajority(); seed++) {
      const { train, test } = draw(rows, columns, FRESH_SEED + seed);
      learnt.push((await score(train, test)) > LEARNT);
    }
    if (share(learnt) > 0.5) return String(rows);
  }
  return `over ${most}`;
}

async function hardLinks(quick: boolean): Promise<void> {
  const [widths, seeds, most] = quick ? [[20], 1, 4000] : [[20, 50], 3, 32_000];
  const rows: (string | number)[][] = [];
  for (const [name, draw] of Object.entries(HARD_LINKS)) {
    for (const columns of widths) {
      const needed = (score: Scorer): Promise<string> => rowsNeeded(score, draw, columns, seeds, most);
      rows.push([name, columns, await needed(fewdim), await needed(adam)]);
    }
  }
  printTable(`Rows needed for R² above ${LEARNT}`, ["Link", "Columns", "fewdim", "Adam, 128 units"], rows);
}

/** Four fits of each real table, each with a seed of its own, and on the lines that `isKept` leaves it. */
async function agreement(
  title: string,
  quick: boolean,
  isKept: (line: number, seed: number) => boolean,
): Promise<void> {
  const files = readdirSync(dataPath("arena")).filter((file) => file.endsWith(".csv.gz"));
  const rows: string[][] = [];
  for (const file of files.filter((_, i) => !quick || i % 3 === 0)) {
    const { lines, tableOf } = arenaLines(dataPath("arena", file));
    const paths = [];
    for (const seed of [1, 2, 3, 4]) {
      const table = await tableOf(lines.filter((_, line) => isKept(line, seed)));
      const { dimension, path } = await fit(table, { ...QUICK, seed });
      paths.push({ dimension, r2: path?.[dimension].r2 as number });
    }
    const [dimensions, scores] = [paths.map(({ dimension }) => dimension), paths.map(({ r2 }) => r2)];
    const agree = new Set(dimensions).size === 1 && Math.max(...scores) - Math.min(...scores) <= 0.03;
    rows.push([
      file.split(".")[0],
      dimensions.join(", "),
      scores.map((r2) => r2.toFixed(2)).join(", "),
      agree ? "yes" : "no",
    ]);
  }
  printTable(title, ["Table", "Dimension", "R² of the directions", "Agree"], rows);
  console.log(`They agree on ${percent(share(rows.map((row) => row[3] === "yes")))}.`);
}

/** Each is of three directions, and its classes or responses each have a random vector in their span. */
function manyHeads(count: number) {
  const vectors = range(count).map((i) => new Random(FRESH_SEED, i).normals(3));
  const { x, z, truth } = simulate({ rows: 2000, columns: 10, directions: 3, response: () => 0, seed: FRESH_SEED });
  const random = new Random(FRESH_SEED);
  const label = (own: number[]): string => {
    const scores = vectors.map((vector) => 4 * dot(vector, own) - 2 * dot(vector, vector) + random.normal());
    return `c${scores.indexOf(Math.max(...scores))}`;
  };
  const numbers = z.map((own) => vectors.map((vector) => Math.tanh(dot(vector, own)) + 0.3 * random.normal()));
  return { truth, classes: { x: x.slice(0, 1000), y: z.slice(0, 1000).map(label) }, responses: { x, y: numbers } };
}

async function largeProblems(quick: boolean): Promise<void> {
  const rows: (string | number)[][] = [];
  const measure = async (name: string, data: Parameters<typeof fit>[0], truth: number[][]): Promise<void> => {
    const { value, seconds } = await timed(() => fit(data, QUICK));
    rows.push([name, value.dimension, errorBetween(value.directions, truth), seconds]);
  };
  for (const count of [13, 26, 52]) {
    const { classes, truth } = manyHeads(count);
    await measure(`1000 x 10, ${count} classes`, classes, truth);
  }
  for (const count of [15, 30]) {
    const { responses, truth } = manyHeads(count);
    await measure(`2000 x 10, ${count} responses`, responses, truth);
  }
  const response: Simulation["response"] = ([a, b], random) => Math.tanh(a) + (b * b) / 2 + 0.3 * random.normal();
  const table = (length: number, columns: number) =>
    simulate({ rows: length, columns, directions: 2, response, seed: FRESH_SEED });
  for (const columns of quick ? [1000] : [1000, 5000]) {
    const { data, truth } = table(20_000, columns);
    await measure(`20000 x ${columns}`, data, truth);
  }
  printTable("Large problems, with `quick`", ["Table", "k found", "Error", "Seconds"], rows);

  const { data } = table(6000, 120);
  const [one, two] = [await timed(() => fit(data, { threads: 1 }), 2), await timed(() => fit(data, { threads: 2 }), 2)];
  const times = [one.seconds, two.seconds, one.seconds / two.seconds];
  printTable("The default fit at 6000 x 120", ["One thread, s", "Two", "Speed-up"], [times]);
}

export default async function ({ quick }: BenchOptions): Promise<void> {
  await largeProblems(quick);
  await agreement("Four seeds on real tables", quick, () => true);
  // The search draws next to nothing from its seed, so a change of the rows is the harder test.
  await agreement("The same, each without another 1% of the rows", quick, (line, seed) => line % 100 !== seed);
  await hardLinks(quick);
}
