/** The graphs of what rests on distances: a kernel model's features, and novelty. They follow kernel/ and cloud.ts. */

import { dot } from "../../numeric/vector.ts";
import type { Cloud } from "../cloud.ts";
import type { Basis } from "../kernel/features.ts";
import type { Warp } from "../kernel/warps.ts";
import type { OnnxGraph } from "./graph.ts";

function warpedColumns(graph: OnnxGraph, x: string, warps: readonly Warp[]): string {
  const each = (field: keyof Warp): number[] => warps.map((warp) => Number(warp[field]));
  const t = graph.apply("Div", graph.apply("Sub", graph.columns(x, each("column")), each("centre")), each("width"));
  // ONNX Runtime has Asinh in single precision only.
  const root = graph.apply("Sqrt", graph.apply("Add", graph.apply("Mul", t, t), 1));
  const bent = graph.apply(
    "Mul",
    graph.apply("Sign", t),
    graph.apply("Log", graph.apply("Add", graph.apply("Abs", t), root)),
  );
  const straight = graph.apply(
    "Mul",
    t,
    each("bent").map((flag) => 1 - flag),
  );
  const chosen = graph.apply("Add", graph.apply("Mul", bent, each("bent")), straight);
  return graph.clamp(
    graph.apply("Div", graph.apply("Sub", chosen, each("shift")), each("unit")),
    each("low"),
    each("high"),
  );
}

/** A column for each of `others`. */
function squaredDistances(graph: OnnxGraph, points: string, others: readonly number[][]): string {
  const rest = graph.affine(
    points,
    others.map((other) => other.map((value) => -2 * value)),
    others.map((other) => dot(other, other)),
  );
  return graph.apply("Max", graph.apply("Add", rest, graph.squaredLengths(points, others[0].length)), 0);
}

/** All but the last feature, which is 1. */
export function kernelFeatures(
  graph: OnnxGraph,
  columns: string,
  { warps, trend, scales, smoothness, landmarks }: Basis,
): string {
  const u = warpedColumns(graph, columns, warps);
  const squares = squaredDistances(graph, graph.apply("Mul", u, scales), landmarks);
  const r = graph.apply("Sqrt", squares);
  const smooth = graph.apply("Mul", graph.apply("Add", r, graph.apply("Div", squares, 3)), smoothness);
  const parts = [graph.apply("Mul", graph.apply("Exp", graph.apply("Neg", r)), graph.apply("Add", smooth, 1)), u];
  const { steps, pairs } = trend;
  if (steps.length > 0) {
    const [inputs, slopes, biases] = (["input", "slope", "bias"] as const).map((field) =>
      steps.map((step) => step[field]),
    );
    parts.push(graph.apply("Tanh", graph.apply("Add", graph.apply("Mul", graph.columns(u, inputs), slopes), biases)));
  }
  if (pairs.length > 0)
    parts.push(
      graph.apply(
        "Mul",
        ...[0, 1].map((side) =>
          graph.columns(
            u,
            pairs.map((pair) => pair[side]),
          ),
        ),
      ),
    );
  return graph.sideBySide(parts);
}

export function cloudDistance(
  graph: OnnxGraph,
  columns: string,
  { warps, axes, scales, offAxes, centres, unit }: Cloud,
): string {
  const u = warpedColumns(graph, columns, warps);
  const along = graph.affine(u, axes);
  const off = graph.apply("Sub", graph.squaredLengths(u, warps.length), graph.squaredLengths(along, axes.length));
  const squares = squaredDistances(graph, graph.apply("Mul", along, scales), centres);
  const nearest = graph.apply("Min", ...centres.map((_, c) => graph.columns(squares, [c])));
  const total = graph.apply("Add", nearest, graph.apply("Mul", graph.apply("Max", off, 0), offAxes ** 2));
  return graph.apply("Sqrt", graph.apply("Div", total, unit));
}
