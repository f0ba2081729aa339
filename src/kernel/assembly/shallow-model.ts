// The part of a shallow network's gradient that lies between the two products with x.
import { Doubles, Lanes } from "./lanes.inline";

/**
 * `hidden` and `slopes` hold σ and σ' for rows x width units. Writes each row's value h, turns `slopes` into the pull
 * weight (label - h) on each unit's argument, adds the pulls on the biases and then on the outputs to `sums`, and
 * returns the weighted sum of |∇h|².
 */
export function shallowPulls(
  values: usize,
  sums: usize,
  hidden: usize,
  slopes: usize,
  outputs: usize,
  width: i32,
  x: usize,
  labels: usize,
  weights: usize,
  rows: i32,
  cols: i32,
): f64 {
  let energy: f64 = 0;
  for (let i = 0; i < rows; i++) {
    const units = Doubles.at(hidden, i * width);
    const own = Doubles.at(slopes, i * width);
    const value = Lanes.dot(units, outputs, width);
    const pull = Doubles.get(weights, i) * (Doubles.get(labels, i) - value);
    let squares: f64 = 0;
    for (let u = 0; u < width; u++) {
      const slope = Doubles.get(own, u) * Doubles.get(outputs, u);
      squares += slope * slope;
      Doubles.set(own, u, pull * slope);
      Doubles.set(sums, u, Doubles.get(sums, u) + pull * slope);
    }
    Lanes.addScaled(Doubles.at(sums, width), units, pull, width);
    const point = Doubles.at(x, i * cols);
    energy +=
      Doubles.get(weights, i) * (Lanes.dot(units, units, width) + squares * (1 + Lanes.dot(point, point, cols)));
    Doubles.set(values, i, value);
  }
  return energy;
}
