/** Tables whose rows depend on each other, for tests and benchmarks. */
import { Random } from "../../src/numeric/random.ts";
import { range } from "../../src/numeric/vector.ts";

export type Effect = (x: number[]) => number;
export interface Table {
  readonly x: number[][];
  readonly y: number[];
  /** Each row's group, or its time. */
  readonly index: number[];
}

const NO_EFFECT: Effect = () => 0;

export interface Grouped {
  readonly groups?: number;
  readonly size?: number;
  readonly columns?: number;
  /** The deviation of the inputs within a group, where that between groups is 1. */
  readonly scatter?: number;
  /** This many of the last columns have no part that a group shares. */
  readonly unshared?: number;
  /** The deviations of the noise that a group shares, and of each row's own. */
  readonly shared?: number;
  readonly own?: number;
  readonly effect?: Effect;
}

export function grouped(seed: number, options: Grouped = {}): Table {
  const { groups = 60, size = 4, columns = 6, scatter = 0, unshared = 0 } = options;
  const { shared = 1, own = 0.3, effect = NO_EFFECT } = options;
  const random = new Random(seed, 5);
  const [centres, levels] = [range(groups).map(() => random.normals(columns)), random.normals(groups)];
  const index = range(groups * size).map((i) => Math.floor(i / size));
  const x = index.map((g) =>
    range(columns).map((j) => (j < columns - unshared ? centres[g][j] + scatter * random.normal() : random.normal())),
  );
  return { x, y: index.map((g, i) => effect(x[i]) + shared * levels[g] + own * random.normal()), index };
}

export interface Series {
  readonly rows?: number;
  readonly columns?: number;
  /** The autocorrelation of the inputs, and of the noise; 1 gives a random walk. */
  readonly memory?: number;
  readonly noiseMemory?: number;
  readonly noise?: number;
  readonly effect?: Effect;
}

/** Of about unit variance. */
function autoregression(rows: number, memory: number, random: Random): number[] {
  const step = memory < 1 ? Math.sqrt(1 - memory ** 2) : Math.sqrt(6 / rows);
  const values = [memory < 1 ? random.normal() : 0];
  for (let i = 1; i < rows; i++) values.push(memory * values[i - 1] + step * random.normal());
  return values;
}

export function series(seed: number, options: Series = {}): Table {
  const { rows = 400, columns = 5, memory = 0.95, noiseMemory = memory, noise = 1, effect = NO_EFFECT } = options;
  const random = new Random(seed, 6);
  const inputs = range(columns).map(() => autoregression(rows, memory, random));
  const x = range(rows).map((i) => inputs.map((values) => values[i]));
  const y = autoregression(rows, noiseMemory, random).map((error, i) => effect(x[i]) + noise * error);
  return { x, y, index: range(rows) };
}

/** The same rows, by rising key. */
export function sortedBy({ x, y, index }: Table, key: (x: number[], y: number) => number): Table {
  const keys = x.map((row, i) => key(row, y[i]));
  const order = range(x.length).sort((a, b) => keys[a] - keys[b]);
  return { x: order.map((i) => x[i]), y: order.map((i) => y[i]), index: order.map((i) => index[i]) };
}

export function shuffled(table: Table): Table {
  const random = new Random(1, 7);
  return sortedBy(table, () => random.uniform());
}

/** With the columns x1, x2, ..., then the index under this name if there is one, and y. */
export function records({ x, y, index }: Table, indexName?: string): Record<string, number>[] {
  return x.map((row, i) => ({
    ...Object.fromEntries(row.map((value, j) => [`x${j + 1}`, value])),
    ...(indexName ? { [indexName]: index[i] } : {}),
    y: y[i],
  }));
}
