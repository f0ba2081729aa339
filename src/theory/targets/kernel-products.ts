import type { Activation } from "../../gaussian/activations.ts";
import { cosineOf, KernelTerms, type PairKernel, pairKernel } from "../../gaussian/kernels.ts";
import { InputError } from "../../numeric/errors.ts";
import { lengthsOf } from "../../numeric/matrix.ts";
import { multiplyTransposed } from "../../numeric/products.ts";
import type { Units } from "./target.ts";

/** A kernel without a closed form keeps a series for each length it has met. */
const kernels = new WeakMap<Activation, PairKernel>();

export function shareActivation({ activation: a }: Units, { activation: b }: Units): boolean {
  return a.value === b.value || (a.builtIn && b.builtIn && a.name === b.name);
}

/** E[f g] over Gaussian inputs, for two networks with one activation. */
export function unitsProduct(f: Units, g: Units): number {
  if (f.weights.cols !== g.weights.cols) {
    throw new InputError(`one network has ${f.weights.cols} inputs and the other ${g.weights.cols}; they must agree`);
  }
  const kernel = kernels.get(f.activation) ?? pairKernel(f.activation);
  kernels.set(f.activation, kernel);
  const [first, second] = [lengthsOf(f.weights), lengthsOf(g.weights)];
  const inner = multiplyTransposed(f.weights, g.weights).data;
  const terms = new KernelTerms();
  let total = 0;
  for (let i = 0; i < first.length; i++) {
    for (let j = 0; j < second.length; j++) {
      kernel(terms, first[i], second[j], cosineOf(inner[i * second.length + j], first[i], second[j]));
      total += f.outputs[i] * g.outputs[j] * terms.value;
    }
  }
  return total;
}
