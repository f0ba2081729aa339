import { range } from "../../numeric/vector.ts";
import type { Encoding } from "../../table/encode/encoding.ts";
import type { OnnxGraph } from "./graph.ts";

/** The inputs with their fill values in place of NaN and of each column's codes. */
export function addFilled(graph: OnnxGraph, given: string, { inputs }: Encoding): string {
  const fills = inputs.flatMap((input) => (input.kind === "category" ? input.shares : input.fill));
  const codes = inputs.flatMap((input) =>
    input.kind === "number"
      ? [input.missing?.filter((code) => typeof code === "number") ?? []]
      : range(input.kind === "category" ? input.shares.length : 1).map((): number[] => []),
  );
  const most = codes.reduce((count, { length }) => Math.max(count, length), 0);
  // NaN equals nothing, so it pads the columns that have fewer codes.
  const isCode = (k: number): string =>
    graph.apply(
      "Equal",
      given,
      codes.map((own) => own[k] ?? Number.NaN),
    );
  const isGap = range(most).reduce((any, k) => graph.apply("Or", any, isCode(k)), graph.apply("IsNaN", given));
  return graph.apply("Where", isGap, fills, given);
}
