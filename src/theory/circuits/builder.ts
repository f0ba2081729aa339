/** Boolean gates and write-once memory, made of clipped units. */
import { requireFunction, requireOptions } from "../../gaussian/inputs.ts";
import { InputError, requireInteger } from "../../numeric/errors.ts";
import { requirePositive } from "../../numeric/ranges.ts";
import { range } from "../../numeric/vector.ts";
import { ClipNetwork, CONSTANT } from "./clip-network.ts";

/** A node that carries 0 or 1. */
export type Wire = number;
type Edge = readonly [source: Wire, weight: number];

/** No gradient passes through a gate, since its argument is at most -1 or at least 2. */
export interface Gates {
  constant(bit: boolean): Wire;
  /** Whether the sum of weight x wire reaches `least`. All are whole numbers. */
  threshold(terms: readonly Edge[], least: number): Wire;
  and(...wires: Wire[]): Wire;
  or(...wires: Wire[]): Wire;
  not(wire: Wire): Wire;
  xor(a: Wire, b: Wire): Wire;
}

/** A weight that one SGD step moves towards the label, and that never moves again. */
export interface Cell {
  readonly used: Wire;
  /** Once used, the label of the step that opened it. */
  readonly up: Wire;
  /** Opens the cell on steps when `wire` is 1. It must be 0 once the cell is used. Call this once. */
  openOn(wire: Wire): void;
}

export interface Circuit extends Gates {
  readonly x: readonly Wire[];
  cell(): Cell;
}

/** Either `know` is 1, no cell is open and the output is `guess`; or `know` is 0 and at least one cell is open. */
export interface Verdict {
  readonly know: Wire;
  readonly guess: Wire;
}

export interface ControllerOptions {
  readonly inputs: number;
  /** The most cells that are open in one step. */
  readonly writes: number;
  /** The step size that SGD will use, at most 1. */
  readonly stepSize: number;
}

const MOST_UNITS = 5_000_000;

class Drawing {
  readonly inputs: number;
  private readonly starts = [0];
  private readonly sources: number[] = [];
  private readonly weights: number[] = [];

  constructor(inputs: number) {
    this.inputs = inputs;
  }

  unit(edges: readonly Edge[]): Wire {
    const node = this.inputs + this.starts.length;
    if (node > MOST_UNITS) throw new InputError(`the circuit is past the limit of ${MOST_UNITS} units`);
    for (const [source, weight] of edges) {
      this.sources.push(requireInteger("a wire of this circuit", source, 0, node - 1));
      this.weights.push(weight);
    }
    this.starts.push(this.sources.length);
    return node;
  }

  finish(): ClipNetwork {
    const graph = { inputs: this.inputs, starts: Int32Array.from(this.starts), sources: Int32Array.from(this.sources) };
    return new ClipNetwork(graph, Float64Array.from(this.weights));
  }
}

function gatesOn(drawing: Drawing): Gates {
  const threshold: Gates["threshold"] = (terms, least) => {
    if (![least, ...terms.map(([, weight]) => weight)].every(Number.isInteger)) {
      throw new InputError("a threshold gate takes whole numbers for its weights and its threshold");
    }
    return drawing.unit([...terms.map(([wire, weight]): Edge => [wire, 3 * weight]), [CONSTANT, 2 - 3 * least]]);
  };
  const each = (wires: Wire[]): Edge[] => wires.map((wire) => [wire, 1]);
  const and = (...wires: Wire[]): Wire => threshold(each(wires), wires.length);
  return {
    threshold,
    and,
    constant: (bit) => threshold([], bit ? 0 : 1),
    or: (...wires) => threshold(each(wires), 1),
    not: (wire) => threshold([[wire, -1]], 0),
    xor: (a, b) => threshold([...each([a, b]), [and(a, b), -2]], 1),
  };
}

/** Compiles a circuit that reads and writes cells into a network on which one-sample SGD does the writing. */
export function compileController(options: ControllerOptions, control: (circuit: Circuit) => Verdict): ClipNetwork {
  const { inputs, writes, stepSize } = requireOptions(options);
  requireFunction("the controller", control);
  if (requirePositive("stepSize", stepSize) > 1) throw new InputError(`stepSize must be at most 1, got ${stepSize}`);
  const drawing = new Drawing(requireInteger("inputs", inputs, 1, MOST_UNITS));
  const gates = gatesOn(drawing);
  // With this share for each open cell the output stays within (0, 1/2], so the label sets the sign of the error.
  const share = 2 ** -Math.ceil(Math.log2(Math.max(2, requireInteger("writes", writes, 1))));
  // An open cell moves by at least stepSize x share², which this gain turns into a saturated bit.
  const gain = 4 / (stepSize * share * share);
  const ports: Edge[] = [];
  const cell = (): Cell => {
    const memory = drawing.unit([[CONSTANT, 0.5]]);
    const [up, down] = [gain, -gain].map((slope) =>
      drawing.unit([
        [memory, slope],
        [CONSTANT, -slope / 2 - 1],
      ]),
    );
    const openOn = (wire: Wire): void => {
      const port = drawing.unit([
        [memory, 1],
        [gates.not(wire), -4],
      ]);
      ports.push([port, share]);
    };
    return { up, used: gates.or(up, down), openOn };
  };
  const { know, guess } = control({ ...gates, cell, x: range(inputs).map((j) => j + 1) });
  drawing.unit([...ports, [gates.and(know, guess), 2], [gates.and(know, gates.not(guess)), -1]]);
  return drawing.finish();
}
