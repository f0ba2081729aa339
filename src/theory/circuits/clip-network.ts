/** A network on any acyclic graph, and ordinary SGD for it. Nothing here knows how a network was built. */
import { requireArray, requireOptions, requireRandom } from "../../gaussian/inputs.ts";
import { withWorkspace } from "../../kernel/workspace.ts";
import { InputError, requireInteger } from "../../numeric/errors.ts";
import type { Random } from "../../numeric/random.ts";
import { requireBetween, requirePositive } from "../../numeric/ranges.ts";
import { addScaled, largestMagnitude } from "../../numeric/vector.ts";

/** Node 0 is the constant 1, so a weight from it is a bias. Then come the inputs, then the units. */
export const CONSTANT = 0;

export interface Graph {
  readonly inputs: number;
  /** Unit u has the edges from starts[u] up to starts[u + 1]. The last unit is the output. */
  readonly starts: Int32Array;
  /** The earlier node that each edge comes from. */
  readonly sources: Int32Array;
}

export interface Example {
  readonly x: ArrayLike<number>;
  readonly y: number;
}

export interface StepOptions {
  readonly stepSize: number;
  /** The standard deviation added to every weight after the step. It needs `random`. */
  readonly noise?: number;
  readonly random?: Random;
}

/** Examples that are evaluated together, unless the nodes' values would then take more than this room. */
const LANES = 8;
const MOST_NODE_VALUES = 2 ** 22;

/** Every unit computes clip(weighted sum), where clip(t) = min(1, max(0, t)). */
export class ClipNetwork {
  readonly graph: Graph;
  /** One for each edge. Training changes them in place. */
  readonly weights: Float64Array;
  readonly units: number;

  constructor(graph: Graph, weights: Float64Array) {
    const { inputs, starts, sources } = graph ?? {};
    if (!(starts instanceof Int32Array && sources instanceof Int32Array && weights instanceof Float64Array)) {
      throw new InputError("a network needs a graph { inputs, starts, sources } and its weights, in typed arrays");
    }
    requireInteger("inputs", inputs, 0);
    this.units = requireInteger("the number of units", starts.length - 1, 1);
    requireInteger("the number of weights", weights.length, sources.length, sources.length);
    // The kernel follows these indices unchecked.
    for (let unit = 0; unit < this.units; unit++) {
      requireInteger("the start of a unit's edges", starts[unit], 0, Math.min(starts[unit + 1], sources.length));
      for (let edge = starts[unit]; edge < starts[unit + 1]; edge++) {
        requireInteger("the source of an edge", sources[edge], 0, inputs + unit);
      }
    }
    this.graph = graph;
    this.weights = weights;
  }

  predict(x: ArrayLike<number>): number {
    return this.evaluate([{ x, y: 0 }], null)[0];
  }

  /** The same for many inputs, and several times faster. */
  predictAll(inputs: readonly ArrayLike<number>[]): Float64Array {
    return this.evaluate(
      requireArray("the inputs", inputs).map((x) => ({ x, y: 0 })),
      null,
    );
  }

  /** Of the mean of (output - y)² over the examples, by backpropagation. */
  gradient(examples: readonly Example[]): Float64Array {
    const gradient = new Float64Array(this.weights.length);
    this.evaluate(requireArray("the examples", examples), gradient);
    return gradient;
  }

  /** The outputs. If `gradient` is given, it is filled too. */
  private evaluate(examples: readonly Example[], gradient: Float64Array | null): Float64Array {
    const { units, weights, graph } = this;
    const first = 1 + graph.inputs;
    const size = first + units;
    const lanes = examples.length > 2 && LANES * size <= MOST_NODE_VALUES ? LANES : 2;
    const outputs = new Float64Array(examples.length);
    withWorkspace(2 * lanes * size + 3 * weights.length + units, (space) => {
      const [starts, sources] = [graph.starts, graph.sources].map((table) => {
        const { buffer, byteOffset } = space.bytes(table.byteLength);
        new Int32Array(buffer, byteOffset, table.length).set(table);
        return byteOffset;
      });
      const layout = [lanes, first, units, starts, sources, space.copy(weights).byteOffset] as const;
      const nodes = space.doubles(lanes * size).fill(1, 0, lanes);
      const adjoints = space.uninitialised(gradient ? lanes * size : 0);
      const sums = space.doubles(gradient ? weights.length : 0);
      for (let start = 0; start < examples.length; start += lanes) {
        const count = Math.min(lanes, examples.length - start);
        for (let lane = 0; lane < count; lane++) {
          const x = examples[start + lane]?.x;
          if (x?.length !== graph.inputs)
            throw new InputError(`the network has ${graph.inputs} inputs, got ${x?.length}`);
          for (let j = 0; j < x.length; j++) {
            if (!Number.isFinite(x[j])) throw new InputError(`input ${j} must be a finite number, got ${x[j]}`);
            nodes[(1 + j) * lanes + lane] = x[j];
          }
        }
        space.kernel.clipForward(nodes.byteOffset, ...layout);
        adjoints.fill(0);
        for (let lane = 0, at = (size - 1) * lanes; lane < count; lane++, at++) {
          outputs[start + lane] = nodes[at];
          if (gradient) adjoints[at] = (2 * (nodes[at] - examples[start + lane].y)) / examples.length;
        }
        if (gradient) space.kernel.clipBackward(sums.byteOffset, adjoints.byteOffset, nodes.byteOffset, ...layout);
      }
      gradient?.set(sums);
    });
    return outputs;
  }

  /** One gradient step on a batch. Returns whether the gradient was other than 0. */
  step(examples: readonly Example[], options: StepOptions): boolean {
    const { stepSize, noise = 0, random } = requireOptions(options);
    requirePositive("stepSize", stepSize);
    if (requireBetween("noise", noise, 0) > 0 && !random) throw new InputError("noise needs the option random");
    const gradient = this.gradient(examples);
    addScaled(this.weights, gradient, -stepSize);
    if (random && noise > 0) addScaled(this.weights, requireRandom(random).normals(gradient.length), noise);
    return largestMagnitude(gradient) !== 0;
  }
}
