/** The parities χ_S(x) = Π_{i in S} x_i, which are orthonormal on the cube. */
import { finiteVector, requireArray, requireOptions, requireRandom } from "../../gaussian/inputs.ts";
import { InputError, requireInteger } from "../../numeric/errors.ts";
import { range } from "../../numeric/vector.ts";
import { requireColumns } from "../targets/target.ts";
import { axes, type Family, orthogonal, requireMember, type SubsetTarget, subsetFamily } from "./family.ts";

export function parity(options: { columns: number; support: readonly number[] }): SubsetTarget {
  const { columns, support } = requireOptions(options);
  const bits = [...requireArray("support", support)];
  return {
    columns,
    inputs: "signs",
    labels: "boolean",
    support: bits,
    directions: axes(columns, bits),
    values(x) {
      requireColumns(x, columns);
      const values = new Float64Array(x.rows).fill(1);
      for (let i = 0; i < x.rows; i++) {
        for (let j = 0; j < bits.length; j++) values[i] *= x.data[i * columns + bits[j]];
      }
      return values;
    },
  };
}

/** From a function's values on `cubeGrid`, its correlation with every parity, in d 2^d steps. */
export function walshTransform(values: ArrayLike<number>): Float64Array {
  const { length } = finiteVector("the values", values);
  if (!Number.isInteger(Math.log2(length))) throw new InputError(`the cube has 2^d points, got ${length} values`);
  const result = Float64Array.from(values);
  for (let half = 1; half < length; half *= 2) {
    for (let start = 0; start < length; start += 2 * half) {
      for (let i = start; i < start + half; i++) {
        const other = result[i + half];
        result[i + half] = (result[i] - other) / 2;
        result[i] = (result[i] + other) / 2;
      }
    }
  }
  return result;
}

/** The parities of `order` columns. Without an order, all of them: member i has the columns whose bits are set in i. */
export function parityFamily(options: { columns: number; order?: number }): Family<SubsetTarget> {
  const { columns, order } = requireOptions(options);
  const law = { columns: requireInteger("columns", columns, 1), inputs: "signs" } as const;
  const build = (support: readonly number[]): SubsetTarget => parity({ columns, support });
  if (order !== undefined) {
    const bitCount = (index: number): number => index.toString(2).replaceAll("0", "").length;
    let indices: number[] | undefined;
    return {
      ...subsetFamily(law, order, 1, build),
      cubeCorrelations(values) {
        const all = walshTransform(values);
        indices ??= range(all.length).filter((index) => bitCount(index) === order);
        return Float64Array.from(indices, (index) => all[index]);
      },
    };
  }
  const size = 2 ** columns;
  return {
    ...law,
    ...orthogonal(size, 1),
    member: (index) => build(range(columns).filter((j) => Math.floor(requireMember(index, size) / 2 ** j) % 2 === 1)),
    randomMember: (random) => build(range(columns).filter(() => requireRandom(random).sign() < 0)),
    cubeCorrelations: walshTransform,
  };
}
