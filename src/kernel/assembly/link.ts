// The ridge model on a tile of rows: z = B x, features = (tanh(A (z, 1)), z, 1), heads = U features.
// Parameters lie in the order B, A, U. Each variable is a contiguous vector over the tile's rows,
// so that every step runs across rows in SIMD. `stride`, the length of a vector, is a multiple of 4.
import { mapTanh } from "./elementwise";
import { Doubles, Lanes } from "./lanes.inline";
import { addDots32, addDots64, addProduct64 } from "./products";

// One tile at a time is bound, so that the calls below need few arguments.
let inputs: i32;
let dimension: i32;
let units: i32;
let heads: i32;
let stride: i32;
let directions: usize;
let hidden: usize;
let output: usize;
let x: usize;
let features: usize;
let coordinates: usize;
let unitSlopes: usize;
let coordinateSlopes: usize;

/** `work` holds 2 (units + dimension) + 1 vectors: the features, then the slopes along them. */
export function bindLink(
  inputCount: i32,
  dimensionCount: i32,
  unitCount: i32,
  headCount: i32,
  parameters: usize,
  tile: usize,
  vectorStride: i32,
  work: usize,
): void {
  inputs = inputCount;
  dimension = dimensionCount;
  units = unitCount;
  heads = headCount;
  stride = vectorStride;
  directions = parameters;
  hidden = Doubles.at(directions, dimension * inputs);
  output = Doubles.at(hidden, units * (dimension + 1));
  x = tile;
  features = work;
  coordinates = Doubles.at(features, units * stride);
  unitSlopes = Doubles.at(coordinates, (dimension + 1) * stride);
  coordinateSlopes = Doubles.at(unitSlopes, units * stride);
}

function clear(target: usize, vectors: i32): void {
  memory.fill(target, 0, (<usize>(vectors * stride)) << 3);
}

/** target += M source, on vectors. The product works on four rows and runs of terms, so a thin M goes term by term. */
function combine(target: usize, rows: i32, m: usize, rowStep: i32, termStep: i32, source: usize, terms: i32): void {
  if (min(rows, terms) > 2) {
    addProduct64(target, stride, m, rowStep, termStep, source, stride, rows, stride, terms, 1, false);
    return;
  }
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < terms; j++) {
      const weight = Doubles.get(m, i * rowStep + j * termStep);
      Lanes.addScaled(Doubles.at(target, i * stride), Doubles.at(source, j * stride), weight, stride);
    }
  }
}

export function linkForward(values: usize): void {
  const width = units + dimension + 1;
  clear(features, width);
  clear(values, heads);
  for (let i = 0; i < stride; i++) Doubles.set(coordinates, dimension * stride + i, 1);
  addProduct64(coordinates, stride, directions, inputs, 1, x, stride, dimension, stride, inputs, 1, false);
  addProduct64(features, stride, hidden, dimension + 1, 1, coordinates, stride, units, stride, dimension + 1, 1, false);
  mapTanh(features, features, units * stride);
  combine(values, heads, output, width, 1, features, width);
}

/** Carries vectors of slopes along heads first..first + span back to the units and the coordinates. */
function backward(slopes: usize, first: i32, span: i32): void {
  const width = units + dimension + 1;
  clear(unitSlopes, units + dimension);
  combine(unitSlopes, width - 1, Doubles.at(output, first * width), 1, width, slopes, span);
  const end = (<usize>(units * stride)) << 3;
  for (let at: usize = 0; at < end; at += 16) {
    const value = v128.load(features + at);
    const slope = v128.load(unitSlopes + at);
    v128.store(unitSlopes + at, f64x2.sub(slope, f64x2.mul(slope, f64x2.mul(value, value))));
  }
  addProduct64(
    coordinateSlopes,
    stride,
    hidden,
    1,
    dimension + 1,
    unitSlopes,
    stride,
    dimension,
    stride,
    units,
    1,
    false,
  );
}

/** Adds the gradient, given the loss's slope along each head. Leaves the slopes along z in `work`. */
export function addLinkGradient(gradient: usize, slopes: usize): void {
  const width = units + dimension + 1;
  backward(slopes, 0, heads);
  addDots64(gradient, inputs, coordinateSlopes, stride, x, stride, dimension, inputs, stride, 1, false);
  addDots64(
    gradient + (hidden - directions),
    dimension + 1,
    unitSlopes,
    stride,
    coordinates,
    stride,
    units,
    dimension + 1,
    stride,
    1,
    false,
  );
  addDots64(gradient + (output - directions), width, slopes, stride, features, stride, heads, width, stride, 1, false);
}

/** Writes the product of each left vector with each right one, and returns the address after them. */
function outerProducts<T>(target: usize, left: usize, leftCount: i32, right: usize, rightCount: i32): usize {
  const end = (<usize>stride) << 3;
  for (let i = 0; i < leftCount; i++) {
    const a = Doubles.at(left, i * stride);
    for (let j = 0; j < rightCount; j++) {
      const b = Doubles.at(right, j * stride);
      for (let at: usize = 0; at < end; at += 32) {
        const low = f64x2.mul(v128.load(a + at), v128.load(b + at));
        const high = f64x2.mul(v128.load(a + at, 16), v128.load(b + at, 16));
        if (sizeof<T>() === 4) {
          v128.store(target + (at >> 1), Lanes.narrow(low, high));
        } else {
          v128.store(target + at, low);
          v128.store(target + at, high, 16);
        }
      }
      target += <usize>stride * sizeof<T>();
    }
  }
  return target;
}

function addBlock<T>(target: usize, size: i32, left: usize, rows: i32, right: usize, cols: i32): void {
  if (sizeof<T>() === 4) addDots32(target, size, left, stride, right, stride, rows, cols, stride, 1, left === right);
  else addDots64(target, size, left, stride, right, stride, rows, cols, stride, 1, left === right);
}

/** Writes the Jacobian of a factor along the directions and the units, and adds its J'J to `target`. */
function addShared<T>(target: usize, size: i32, factor: usize, first: i32, span: i32, jacobian: usize): void {
  const shared = dimension * inputs + units * (dimension + 1);
  backward(factor, first, span);
  const rest = outerProducts<T>(jacobian, coordinateSlopes, dimension, x, inputs);
  outerProducts<T>(rest, unitSlopes, units, coordinates, dimension + 1);
  addBlock<T>(target, size, jacobian, shared, jacobian, shared);
}

/** The same along the weights of the factor's own heads. Returns the address after the Jacobian. */
function addOwn<T>(target: usize, size: i32, factor: usize, span: i32, jacobian: usize): usize {
  const width = units + dimension + 1;
  const rest = outerProducts<T>(jacobian, factor, span, features, width);
  addBlock<T>(target, size, jacobian, span * width, jacobian, span * width);
  return rest;
}

function addWhole<T>(fisher: usize, factor: usize, first: i32, span: i32, jacobian: usize): void {
  const width = units + dimension + 1;
  const shared = dimension * inputs + units * (dimension + 1);
  const size = shared + heads * width;
  const start = shared + first * width;
  const rest = addOwn<T>(Doubles.at(fisher, start * size + start), size, factor, span, jacobian);
  addShared<T>(fisher, size, factor, first, span, rest);
  addBlock<T>(Doubles.at(fisher, start * size), size, jacobian, span * width, rest, shared);
}

/**
 * Adds J'J to the lower triangle of `fisher`, where J is the Jacobian of one factor of the heads'
 * information, which involves heads first..first + span. `jacobian` is scratch: a vector a parameter.
 */
export function addLinkCurvature(
  fisher: usize,
  factor: usize,
  first: i32,
  span: i32,
  jacobian: usize,
  single: bool,
): void {
  if (single) addWhole<f32>(fisher, factor, first, span, jacobian);
  else addWhole<f64>(fisher, factor, first, span, jacobian);
}

/** The same for the directions and the units alone, from a factor that involves every head. */
export function addSharedCurvature(target: usize, factor: usize, jacobian: usize, single: bool): void {
  const shared = dimension * inputs + units * (dimension + 1);
  if (single) addShared<f32>(target, shared, factor, 0, heads, jacobian);
  else addShared<f64>(target, shared, factor, 0, heads, jacobian);
}

/** The same for the weights of one head alone, from the root of its information. */
export function addHeadCurvature(target: usize, root: usize, jacobian: usize, single: bool): void {
  const width = units + dimension + 1;
  if (single) addOwn<f32>(target, width, root, 1, jacobian);
  else addOwn<f64>(target, width, root, 1, jacobian);
}

/** target[j][i] = source[i][j] - centre[j], with `length` doubles to a vector of the target. */
export function centreTransposed(target: usize, length: i32, source: usize, rows: i32, cols: i32, centre: usize): void {
  const paired = rows & ~1;
  for (let j = 0; j < cols; j += 2) {
    const origins = v128.load(Doubles.at(centre, j));
    const first = Doubles.at(target, j * length);
    // With an odd count of columns, the last is written twice over.
    const second = j + 1 < cols ? Doubles.at(first, length) : first;
    for (let i = 0; i < paired; i += 2) {
      const above = f64x2.sub(v128.load(Doubles.at(source, i * cols + j)), origins);
      const below = f64x2.sub(v128.load(Doubles.at(source, (i + 1) * cols + j)), origins);
      v128.store(Doubles.at(second, i), v128.shuffle<f64>(above, below, 1, 3));
      v128.store(Doubles.at(first, i), v128.shuffle<f64>(above, below, 0, 2));
    }
  }
  for (let j = 0; paired < rows && j < cols; j++) {
    Doubles.set(target, j * length + paired, Doubles.get(source, paired * cols + j) - Doubles.get(centre, j));
  }
}
