import type { Activation } from "../gaussian/activations.ts";
import { cosineOf, KernelTerms, type PairKernel, pairKernel } from "../gaussian/kernels.ts";
import { InputError } from "../numeric/errors.ts";
import { rowsOf } from "../numeric/matrix.ts";
import { dot, norm } from "../numeric/vector.ts";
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
  const [first, second] = [f, g].map(({ weights, outputs }) =>
    rowsOf(weights).map((vector, i) => ({ vector, length: norm(vector), output: outputs[i] })),
  );
  const terms = new KernelTerms();
  let total = 0;
  for (const u of first) {
    for (const v of second) {
      kernel(terms, u.length, v.length, cosineOf(dot(u.vector, v.vector), u.length, v.length));
      total += u.output * v.output * terms.value;
    }
  }
  return total;
}
