import { withWorkspace } from "../kernel/workspace.ts";
import { sum } from "./vector.ts";

/** Applies one of the kernel's SIMD maps in place. The logarithm needs positive, finite values. */
export function mapInPlace(name: "mapExp" | "mapLog" | "mapTanh", values: Float64Array): Float64Array {
  return withWorkspace(values.length, (space) => {
    const reached = space.reach(values);
    space.kernel[name](reached.byteOffset, reached.byteOffset, values.length);
    if (reached !== values) values.set(reached);
    return values;
  });
}

export function sumOfLogs(values: Float64Array): number {
  return withWorkspace(values.length, (space) => sum(mapInPlace("mapLog", space.copy(values))));
}
