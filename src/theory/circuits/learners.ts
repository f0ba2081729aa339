/**
 * Learning algorithms as initialisations for SGD, in the spirit of Abbe and Sandon (2020) but by a simpler
 * construction. Inputs and labels are 0 or 1. An output of 0 or 1 is an answer; any other means "still learning".
 */
import { requireFunction, requireOptions } from "../../gaussian/inputs.ts";
import { requireInteger } from "../../numeric/errors.ts";
import { compileController, type Gates, type Wire } from "./builder.ts";
import type { ClipNetwork } from "./clip-network.ts";

export interface StoredExample {
  readonly x: readonly Wire[];
  readonly y: Wire;
}

export interface LearnerOptions {
  readonly inputs: number;
  /** The step size that SGD will use, at most 1. */
  readonly stepSize: number;
}

/** A network that stores its first `samples` examples, and then answers with any circuit of them and of x. */
export function compileLearner(
  options: LearnerOptions & { readonly samples: number },
  learner: (gates: Gates, examples: readonly StoredExample[], x: readonly Wire[]) => Wire,
): ClipNetwork {
  const { inputs, samples, stepSize } = requireOptions(options);
  requireFunction("the learner", learner);
  requireInteger("samples", samples, 1);
  return compileController({ inputs, writes: inputs + 1, stepSize }, (circuit) => {
    const { and, not, cell, x } = circuit;
    const examples: StoredExample[] = [];
    let earlierStored = circuit.constant(true);
    while (examples.length < samples) {
      const flag = cell();
      const now = and(earlierStored, not(flag.used));
      flag.openOn(now);
      const bits = x.map((bit) => {
        const stored = cell();
        stored.openOn(and(now, bit));
        return stored.used;
      });
      examples.push({ x: bits, y: flag.up });
      earlierStored = flag.used;
    }
    return { know: earlierStored, guess: learner(circuit, examples, x) };
  });
}

/** A network that learns any parity by elimination over GF(2), one pivot for each example that it cannot yet answer. */
export function compileParityLearner(options: LearnerOptions): ClipNetwork {
  const { inputs, stepSize } = requireOptions(options);
  requireInteger("inputs", inputs, 1, 512);
  return compileController({ inputs, writes: inputs + 1, stepSize }, ({ and, or, not, xor, constant, cell, x }) => {
    const rest = [...x];
    let guess = constant(false);
    let storing = constant(false);
    for (let i = 0; i < inputs; i++) {
      const pivot = cell();
      const store = and(rest[i], not(pivot.used), not(storing));
      const subtract = and(rest[i], pivot.used);
      pivot.openOn(store);
      for (let j = i + 1; j < inputs; j++) {
        const entry = cell();
        entry.openOn(and(store, rest[j]));
        rest[j] = xor(rest[j], and(subtract, entry.used));
      }
      // The reduced row's label is the example's label plus what the earlier pivots account for.
      const accounted = cell();
      accounted.openOn(and(store, guess));
      guess = xor(guess, and(subtract, xor(pivot.up, accounted.used)));
      storing = or(storing, store);
    }
    return { know: not(storing), guess };
  });
}
