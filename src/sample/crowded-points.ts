/**
 * A point that many rows share among continuous inputs, as when a machine is at rest, narrows its slice in every
 * direction. Every method would take that for signal, so those rows are left out.
 */
import { counted } from "../numeric/format.ts";
import { column, row } from "../numeric/matrix.ts";
import { apply } from "../numeric/products.ts";
import { Random } from "../numeric/random.ts";
import { quantiles, totalWeight } from "../numeric/statistics.ts";
import { range } from "../numeric/vector.ts";
import type { Dataset } from "../passes/dataset.ts";
import type { Pass } from "../passes/pass.ts";
import { type Block, filterBlock, isConstantResponse, thinBlock } from "../table/encode/block.ts";
import { type EffectiveSize, effectiveSizeOf } from "./effective-size.ts";

const SCREENED_ROWS = 2000;
/** A crowded point has this many times the observations of a usual one. */
const CROWDED = 10;
const LEAST_OTHERS = 10;

function isAt({ x: { cols, data } }: Block, index: number, point: Float64Array): boolean {
  let j = 0;
  while (j < cols && data[index * cols + j] === point[j]) j++;
  return j === cols;
}

function withoutPoints(block: Block, points: readonly Float64Array[]): Block {
  return filterBlock(block, (i) => !points.some((point) => isAt(block, i, point)));
}

/** A row at each distinct point, and the point's observations. Equal projections stand for equal rows. */
function tallyPoints({ x, extras }: Block): { first: number; count: number }[] {
  const points = new Map<number, { first: number; count: number }>();
  apply(x, new Random().normals(x.cols)).forEach((key, i) => {
    const point = points.get(key) ?? { first: i, count: 0 };
    point.count += extras?.count?.[i] ?? 1;
    points.set(key, point);
  });
  return [...points.values()];
}

/** A row that merely matters more than others is no crowd. */
const countOf = ({ x, extras }: Block): number => totalWeight(x.rows, extras?.count ?? null);

/** Discrete inputs crowd on a point as a matter of course, and then other rows share its values column by column. */
function standsAlone(block: Block, point: Float64Array, count: number): boolean {
  const others = withoutPoints(block, [point]);
  const { rows, cols } = others.x;
  // Rows can project alike without being equal, if one column's units dwarf the others'.
  const isOnePoint = countOf(block) - countOf(others) > count / 2;
  const isOwn = (j: number): boolean => column(others.x, j).filter((value) => value === point[j]).length < rows / 10;
  return isOnePoint && rows > 2 * cols + LEAST_OTHERS && range(cols).filter(isOwn).length >= Math.max(2, cols / 2);
}

/** `rows` is the table's effective sample size. A share under 1 / sqrt(rows) is lost in the noise. */
function crowdedPoints(sample: Block, rows: number): Float64Array[] {
  // One row may carry a whole point's count.
  const block = sample.extras?.count ? sample : thinBlock(sample, SCREENED_ROWS);
  const points = tallyPoints(block);
  const [usual] = quantiles(
    Float64Array.from(points, ({ count }) => count),
    [0.95],
  );
  const least = Math.max(CROWDED * usual, countOf(block) / Math.sqrt(rows));
  return points
    .filter(({ first, count }) => count > least && standsAlone(block, row(block.x, first), count))
    .map(({ first }) => row(block.x, first).slice());
}

/** The same pass over the rows that lie at none of the points. */
export function skippingPoints<Parameters, Sum>(
  pass: Pass<Parameters, Sum>,
): Pass<{ points: readonly Float64Array[]; parameters: Parameters }, Sum> {
  return {
    ...pass,
    name: `${pass.name}-skipping-points`,
    sumBlock: (block, { points, parameters }) => pass.sumBlock(withoutPoints(block, points), parameters),
  };
}

/** The table without its crowded points, and the effective size of what is left of its sample. */
export function withoutCrowdedPoints(all: Dataset): { dataset: Dataset; effective: EffectiveSize; warnings: string[] } {
  const effective = effectiveSizeOf(all.sample);
  const rowsPerSampled = all.reading.rows / all.sample.x.rows;
  const points = crowdedPoints(all.sample, rowsPerSampled * effective.size);
  const sample = points.length > 0 ? withoutPoints(all.sample, points) : null;
  if (!sample || isConstantResponse(sample.y)) return { dataset: all, effective, warnings: [] };
  const dataset: Dataset = {
    ...all,
    sample,
    reading: { ...all.reading, rows: Math.round(rowsPerSampled * sample.x.rows) },
    run: (pass, parameters, task) => all.run(skippingPoints(pass), { points, parameters }, task),
  };
  const percent = Math.round(100 * (1 - countOf(sample) / countOf(all.sample))) || 1;
  const crowd = `About ${percent}% of the rows have the same inputs, at ${counted(points.length, "point")}`;
  const warnings = [`${crowd}, and took no part in finding the directions.`];
  return { dataset, effective: effectiveSizeOf(sample), warnings };
}
