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

export function linkForward(values: usize): void {
  const width = units + dimension + 1;
  clear(features, width);
  clear(values, heads);
  for (let i = 0; i < stride; i++) Doubles.set(coordinates, dimension * stride + i, 1);
  addProduct64(coordinates, stride, directions, inputs, 1, x, stride, dimension, stride, inputs, 1, false);
  addProduct64(features, stride, hidden, dimension + 1, 1, coordinates, stride, units, stride, dimension + 1, 1, false);
  mapTanh(features, features, units * stride);
  for (let q = 0; q < heads; q++) {
    for (let f = 0; f < width; f++) {
      Lanes.addScaled(
        Doubles.at(values, q * stride),
        Doubles.at(features, f * stride),
        Doubles.get(output, q * width + f),
        stride,
      );
    }
  }
}

/** Carries vectors of slopes along heads first..first + span back to the units and the coordinates. */
function backward(slopes: usize, first: i32, span: i32): void {
  const width = units + dimension + 1;
  clear(unitSlopes, units + dimension);
  for (let q = 0; q < span; q++) {
    for (let f = 0; f < width - 1; f++) {
      const weight = Doubles.get(output, (first + q) * width + f);
      Lanes.addScaled(Doubles.at(unitSlopes, f * stride), Doubles.at(slopes, q * stride), weight, stride);
    }
  }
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

function addCurvature<T>(fisher: usize, factor: usize, first: i32, span: i32, jacobian: usize, headsOnly: bool): void {
  const width = units + dimension + 1;
  const shared = dimension * inputs + units * (dimension + 1);
  const size = shared + heads * width;
  const start = shared + first * width;
  const rest = outerProducts<T>(jacobian, factor, span, features, width);
  addBlock<T>(Doubles.at(fisher, start * size + start), size, jacobian, span * width, jacobian, span * width);
  if (headsOnly) return;
  backward(factor, first, span);
  outerProducts<T>(
    outerProducts<T>(rest, coordinateSlopes, dimension, x, inputs),
    unitSlopes,
    units,
    coordinates,
    dimension + 1,
  );
  addBlock<T>(fisher, size, rest, shared, rest, shared);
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
  headsOnly: bool,
  single: bool,
): void {
  if (single) addCurvature<f32>(fisher, factor, first, span, jacobian, headsOnly);
  else addCurvature<f64>(fisher, factor, first, span, jacobian, headsOnly);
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
