// Networks of clipped units on any acyclic graph, for several examples at once. Each node has `lanes` doubles, one for
// each example. `first` is the node of unit 0, whose edges run from starts[0] up to starts[1].
import { Doubles, Lanes } from "./lanes.inline";

class Edges {
  @inline static index(table: usize, at: i32): i32 {
    return load<i32>(table + ((<usize>at) << 2));
  }
}

/** Fills the units' nodes from the earlier ones. `lanes` is even and at most 8. */
export function clipForward(
  nodes: usize,
  lanes: i32,
  first: i32,
  units: i32,
  starts: usize,
  sources: usize,
  weights: usize,
): void {
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  for (let unit = 0; unit < units; unit++) {
    const start = Edges.index(starts, unit);
    const end = Edges.index(starts, unit + 1);
    const target = Doubles.at(nodes, (first + unit) * lanes);
    // Eight lanes are always computed. Those past the last fall on later nodes, which are written afterwards.
    let a = zero;
    let b = zero;
    let c = zero;
    let d = zero;
    for (let edge = start; edge < end; edge++) {
      const weight = v128.load_splat<f64>(Doubles.at(weights, edge));
      const source = Doubles.at(nodes, Edges.index(sources, edge) * lanes);
      a = Lanes.multiplyAdd<f64>(a, weight, v128.load(source));
      b = Lanes.multiplyAdd<f64>(b, weight, v128.load(source, 16));
      c = Lanes.multiplyAdd<f64>(c, weight, v128.load(source, 32));
      d = Lanes.multiplyAdd<f64>(d, weight, v128.load(source, 48));
    }
    v128.store(target, f64x2.pmin(f64x2.pmax(a, zero), one));
    v128.store(target, f64x2.pmin(f64x2.pmax(b, zero), one), 16);
    v128.store(target, f64x2.pmin(f64x2.pmax(c, zero), one), 32);
    v128.store(target, f64x2.pmin(f64x2.pmax(d, zero), one), 48);
  }
}

/** Adds to `gradient` by backpropagation. `adjoints` is laid out like `nodes`, and is 0 but for the output's. */
export function clipBackward(
  gradient: usize,
  adjoints: usize,
  nodes: usize,
  lanes: i32,
  first: i32,
  units: i32,
  starts: usize,
  sources: usize,
  weights: usize,
): void {
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  for (let unit = units - 1; unit >= 0; unit--) {
    const own = Doubles.at(adjoints, (first + unit) * lanes);
    let passing = zero;
    for (let lane = 0; lane < lanes; lane += 2) {
      const value = v128.load(Doubles.at(nodes, (first + unit) * lanes + lane));
      const isOpen = v128.and(f64x2.gt(value, zero), f64x2.lt(value, one));
      const adjoint = v128.and(v128.load(Doubles.at(own, lane)), isOpen);
      v128.store(Doubles.at(own, lane), adjoint);
      passing = v128.or(passing, adjoint);
    }
    if (!v128.any_true(passing)) continue;
    for (let edge = Edges.index(starts, unit); edge < Edges.index(starts, unit + 1); edge++) {
      const source = Edges.index(sources, edge) * lanes;
      Doubles.set(gradient, edge, Doubles.get(gradient, edge) + Lanes.dot(own, Doubles.at(nodes, source), lanes));
      Lanes.addScaled(Doubles.at(adjoints, source), own, Doubles.get(weights, edge), lanes);
    }
  }
}
