/**
 * The published recovery methods, all called as `await publishedMethods[name](problem, options)`.
 *
 * The problem holds whitened rows z, the response y in any units, row weights, the activation, an optional width,
 * a Random and a Task. The result holds neurons, intercept and warnings in those same coordinates and units.
 * A method whose assumptions fail throws an InputError that names the reason. problem.ts has the types.
 */
import { InputError } from "../../numeric/errors.ts";
import { mean, variance } from "../../numeric/statistics.ts";
import { landscape, truncated } from "./landscape.ts";
import { pca } from "./pca.ts";
import type { PublishedMethod } from "./problem.ts";
import { sgd } from "./sgd.ts";

export type { PublishedOptions } from "./options.ts";
export type { PublishedProblem, PublishedResult } from "./problem.ts";

/** The methods' constants assume a response of mean 0 and variance 1. */
function standardising(method: PublishedMethod): PublishedMethod {
  return async (problem, options) => {
    const { y, weights, width } = problem;

    const centre = mean(y, weights);
    const unit = Math.sqrt(variance(y, weights));
    if (!(unit > 0)) throw new InputError("the response is constant, so there is no network to recover");
    if (width === 0) return { neurons: [], intercept: centre, warnings: [] };
    const found = await method({ ...problem, y: y.map((value) => (value - centre) / unit) }, options);
    return {
      ...found,
      neurons: found.neurons.map((neuron) => ({ ...neuron, output: unit * neuron.output })),
      intercept: centre + unit * found.intercept,
    };
  };
}

export const publishedMethods = {
  landscape: standardising(landscape),
  truncated: standardising(truncated),
  pca: standardising(pca),
  sgd: standardising(sgd),
} as const;

export type PublishedName = keyof typeof publishedMethods;
