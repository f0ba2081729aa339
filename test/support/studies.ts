/** Tables with censoring, exposure or a confounding batch, for tests and benchmarks. The truth is x1 + x2. */
import { Random } from "../../src/numeric/random.ts";
import { range } from "../../src/numeric/vector.ts";
import { poisson } from "./simulate.ts";

export type Link = (z: number) => number;
export type Row = Record<string, number | string>;

export interface Design {
  readonly rows?: number;
  readonly link?: Link;
}

export interface Study {
  readonly rows: Row[];
  /** Each row's response, before any censoring. */
  readonly y: number[];
}

export const INPUTS: string[] = range(6).map((j) => `x${j + 1}`);
export const TRUTH: number[][] = [[1, 1, 0, 0, 0, 0]];

const exponential = (random: Random): number => -Math.log(random.uniform());

function study(rows: number, draw: (x: Float64Array) => Row & { y: number; latent?: number }, random: Random): Study {
  const drawn = range(rows).map(() => {
    const x = random.normals(INPUTS.length);
    const { latent, ...own } = draw(x);
    return { row: { ...Object.fromEntries(INPUTS.map((name, j) => [name, x[j]])), ...own }, y: latent ?? own.y };
  });
  return { rows: drawn.map(({ row }) => row), y: drawn.map(({ y }) => y) };
}

const along = (x: Float64Array): number => (x[0] + x[1]) / Math.SQRT2;

/** Weibull times, of which about 40% are censored, and sooner where x3 is low. */
export function survival(seed: number, { rows = 400, link = (z) => 0.8 * z }: Design = {}): Study {
  const random = new Random(seed, 1);
  const draw = (x: Float64Array) => {
    const latent = 100 * Math.exp(link(along(x))) * exponential(random) ** 0.6;
    const end = 180 * Math.exp(x[2]) * exponential(random);
    return { status: Number(latent <= end), y: Math.min(latent, end), latent };
  };
  return study(rows, draw, random);
}

/** Normal noise, with a gauge that reads no higher than 0.3. */
export function saturated(seed: number, { rows = 400, link = (z) => z }: Design = {}): Study {
  const random = new Random(seed, 2);
  const draw = (x: Float64Array) => {
    const latent = link(along(x)) + 0.5 * random.normal();
    return { status: Number(latent <= 0.3), y: Math.min(latent, 0.3), latent };
  };
  return study(rows, draw, random);
}

/** Poisson counts over exposures that grow with x3. */
export function claims(seed: number, { rows = 400, link = (z) => 0.5 * z }: Design = {}): Study {
  const random = new Random(seed, 3);
  const draw = (x: Float64Array) => {
    const years = 20 * Math.exp(0.8 * x[2] + 0.5 * random.normal());
    return { years, y: poisson(0.3 * years * Math.exp(link(along(x))), random) };
  };
  return study(rows, draw, random);
}

/** Four batches that shift the response, and also x1 and x3. */
export function batches(seed: number, { rows = 400, link = (z) => 2 * Math.tanh(z / 2) }: Design = {}): Study {
  const random = new Random(seed, 4);
  const draw = (x: Float64Array) => {
    const batch = Math.floor(4 * random.uniform());
    const shift = [-1.5, 1.5, -0.5, 0.5][batch];
    x[0] += shift;
    x[2] += 2 * shift;
    return { batch: "abcd"[batch], y: link(along(x)) + 2 * shift + 0.5 * random.normal() };
  };
  return study(rows, draw, random);
}
