/** Teacher networks, and the comparison of a recovered network with one. The benchmarks use them too. */
import { toActivation } from "../../src/gaussian/activations.ts";
import { rowsOf } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { orthonormalise } from "../../src/numeric/subspace.ts";
import { addScaled, dot, norm, normalise, range, scale } from "../../src/numeric/vector.ts";

export interface TeacherNeuron {
  readonly weights: ArrayLike<number>;
  readonly bias: number;
  readonly output: number;
}

export interface TeacherOptions {
  readonly activation: string;
  readonly columns: number;
  readonly rows: number;
  /** For the family "signs", the number of columns that matter. */
  readonly width: number;
  readonly family?: "random" | "identity" | "signs";
  readonly inputs?: "gaussian" | "uniform" | "correlated";
  /** As a share of the response's standard deviation. */
  readonly noise?: number;
  /** The first two neurons share their length and bias, and lie this many degrees apart. */
  readonly twins?: number;
}

function randomNeurons({ columns, width, twins }: TeacherOptions, random: Random): TeacherNeuron[] {
  const neurons = range(width).map(() => ({
    weights: scale(normalise(random.normals(columns)), random.uniform(1, 2)),
    bias: random.uniform(-1, 1),
    output: random.sign() * random.uniform(0.5, 1.5),
  }));
  if (twins !== undefined) {
    const [{ weights, bias }, second] = neurons;
    const across = normalise(addScaled(second.weights, weights, -dot(second.weights, weights) / dot(weights, weights)));
    const angle = (twins * Math.PI) / 180;
    addScaled(scale(across, norm(weights) * Math.sin(angle)), weights, Math.cos(angle));
    second.bias = bias;
  }
  return neurons;
}

/** The hard family of Goel, Gollakota, Jin, Karmalkar and Klivans (2020), with each mirror pair as one neuron. */
function signNeurons({ columns, width: order }: TeacherOptions, random: Random): TeacherNeuron[] {
  const support = random.shuffle(range(columns)).slice(0, order);
  return range(2 ** (order - 1)).map((pattern) => {
    const signs = support.map((_, k) => ((pattern >> k) & 1 ? -1 : 1));
    const weights = new Float64Array(columns);
    for (const [k, j] of support.entries()) weights[j] = signs[k] / Math.sqrt(order);
    return { weights, bias: 0, output: signs.reduce((product, sign) => product * sign, 2) };
  });
}

function drawRow({ columns, inputs }: TeacherOptions, random: Random): Float64Array {
  if (inputs === "uniform") return Float64Array.from(range(columns), () => Math.sqrt(3) * random.uniform(-1, 1));
  const x = random.normals(columns);
  if (inputs !== "correlated") return x;
  for (let j = 1; j < columns; j++) x[j] = 0.8 * x[j - 1] + 0.6 * x[j];
  return x.map((value) => value + 0.3);
}

export function teacher(options: TeacherOptions, seed: number) {
  const { family = "random", columns, width, rows, noise = 0 } = options;
  const random = new Random(seed, 977);
  const neurons: TeacherNeuron[] =
    family === "identity"
      ? range(width).map((i) => ({ weights: range(columns).map((j) => Number(i === j)), bias: 0, output: 1 }))
      : (family === "signs" ? signNeurons : randomNeurons)(options, random);
  const intercept = family === "random" ? random.normal() : 0;
  const { value } = toActivation(options.activation);
  const x = range(rows).map(() => drawRow(options, random));
  const clean = x.map((row) =>
    neurons.reduce((total, { weights, bias, output }) => total + output * value(dot(weights, row) + bias), intercept),
  );
  const centre = clean.reduce((total, y) => total + y) / rows;
  const spread = Math.sqrt(clean.reduce((total, y) => total + (y - centre) ** 2, 0) / rows);
  return { neurons, intercept, data: { x, y: clean.map((y) => y + noise * spread * random.normal()) } };
}

/**
 * Pairs each true neuron with the nearest found one that is still free. Gives the worst |cosine| of their weights and
 * the largest error in weights, bias and output, up to the activation's symmetries; 0 and Infinity if widths differ.
 */
export function compareNeurons(truth: readonly TeacherNeuron[], found: readonly TeacherNeuron[], activation: string) {
  if (found.length !== truth.length) return { cosine: 0, error: Number.POSITIVE_INFINITY };
  const { homogeneity, symmetry } = toActivation(activation);
  const canonical = ({ weights, bias, output }: TeacherNeuron) => {
    const inner = Float64Array.of(...Array.from(weights), bias);
    const length = homogeneity === null ? 1 : norm(inner);
    return { inner: scale(inner, 1 / length), output: output * length ** (homogeneity ?? 0), weights };
  };
  const free = found.map(canonical);
  let [cosine, error] = [1, 0];
  for (const wanted of truth.map(canonical)) {
    const cosines = free.map(({ inner }) => dot(inner, wanted.inner) / (norm(inner) * norm(wanted.inner)));
    const nearest = cosines.reduce((best, value, i) => (Math.abs(value) > Math.abs(cosines[best]) ? i : best), 0);
    const sign = Math.sign(cosines[nearest]);
    const [{ inner, output, weights }] = free.splice(nearest, 1);
    cosine = Math.min(cosine, Math.abs(dot(weights, wanted.weights)) / (norm(weights) * norm(wanted.weights)));
    const turned = sign < 0 ? output * (symmetry?.parity ?? 1) : output;
    error = Math.max(error, Math.abs(turned - wanted.output), ...addScaled(inner, wanted.inner, -sign).map(Math.abs));
  }
  return { cosine, error };
}

/** As many ReLU neurons as inputs, with orthonormal weights, no biases and positive outputs. */
export function orthonormalTeacher(size: number, rows: number, seed: number) {
  const random = new Random(seed, 978);
  const neurons = rowsOf(orthonormalise(random.normalMatrix(size, size))).map((weights) => ({
    weights,
    output: random.uniform(0.5, 1.5),
  }));
  const x = rowsOf(random.normalMatrix(rows, size));
  const y = x.map((row) =>
    neurons.reduce((total, { weights, output }) => total + output * Math.max(0, dot(weights, row)), 0),
  );
  return { neurons, data: { x, y } };
}
