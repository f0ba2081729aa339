/** A network on any acyclic graph, and ordinary SGD for it. Nothing here knows how a network was built. */
import { InputError } from "../../numeric/errors.ts";
import type { Random } from "../../numeric/random.ts";
import { requireBetween, requirePositive } from "../../numeric/ranges.ts";
import { addScaled } from "../../numeric/vector.ts";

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

/** Every unit computes clip(weighted sum), where clip(t) = min(1, max(0, t)). */
export class ClipNetwork {
  readonly graph: Graph;
  /** One for each edge. Training changes them in place. */
  readonly weights: Float64Array;
  readonly units: number;
  private readonly nodes: Float64Array;

  constructor(graph: Graph, weights: Float64Array) {
    this.graph = graph;
    this.weights = weights;
    this.units = graph.starts.length - 1;
    this.nodes = new Float64Array(1 + graph.inputs + this.units);
  }

  predict(x: ArrayLike<number>): number {
    const { nodes, weights, units } = this;
    const { inputs, starts, sources } = this.graph;
    if (x.length !== inputs) throw new InputError(`the network has ${inputs} inputs, got ${x.length}`);
    nodes[CONSTANT] = 1;
    nodes.set(x, 1);
    for (let unit = 0; unit < units; unit++) {
      let total = 0;
      for (let edge = starts[unit]; edge < starts[unit + 1]; edge++) total += weights[edge] * nodes[sources[edge]];
      nodes[1 + inputs + unit] = Math.min(1, Math.max(0, total));
    }
    return nodes[nodes.length - 1];
  }

  /** Of the mean of (output - y)² over the examples, by backpropagation. */
  gradient(examples: readonly Example[]): Float64Array {
    const { nodes, weights } = this;
    const { inputs, starts, sources } = this.graph;
    const gradient = new Float64Array(weights.length);
    const adjoints = new Float64Array(nodes.length);
    for (const { x, y } of examples) {
      adjoints.fill(0)[nodes.length - 1] = (2 * (this.predict(x) - y)) / examples.length;
      for (let unit = this.units - 1; unit >= 0; unit--) {
        const node = 1 + inputs + unit;
        if (nodes[node] <= 0 || nodes[node] >= 1) continue;
        for (let edge = starts[unit]; edge < starts[unit + 1]; edge++) {
          gradient[edge] += adjoints[node] * nodes[sources[edge]];
          adjoints[sources[edge]] += adjoints[node] * weights[edge];
        }
      }
    }
    return gradient;
  }

  /** One gradient step on a batch. Returns whether the gradient was other than 0. */
  step(examples: readonly Example[], { stepSize, noise = 0, random }: StepOptions): boolean {
    requirePositive("stepSize", stepSize);
    if (requireBetween("noise", noise, 0) > 0 && !random) throw new InputError("noise needs the option random");
    const gradient = this.gradient(examples);
    addScaled(this.weights, gradient, -stepSize);
    if (random && noise > 0) addScaled(this.weights, random.normals(gradient.length), noise);
    return gradient.some((value) => value !== 0);
  }
}
