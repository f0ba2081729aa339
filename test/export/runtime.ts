import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { expect } from "vitest";

env.wasm.numThreads = 1;

/** Runs the file under ONNX Runtime, and compares every output, relatively where it exceeds 1. */
export async function expectSameAsPredict(bytes, rows, { responses, coordinates, novelty }) {
  const session = await InferenceSession.create(new Uint8Array(bytes));
  const x = new Tensor("float64", Float64Array.from(rows.flat()), [rows.length, rows[0].length]);
  const outputs = await session.run({ x });
  await session.release();
  const joined = (kind, field) =>
    rows.map((_, i) => responses.flatMap((response) => (response.kind === kind ? response[field][i] : [])));
  const all = {
    prediction: joined("number", "prediction"),
    probabilities: joined("classes", "probabilities"),
    coordinates,
    novelty: rows.map((_, i) => (novelty ? [novelty[i]] : [])),
  };
  const expected = Object.entries(all).filter(([, table]) => table[0].length > 0);
  expect(Object.keys(outputs).sort()).toEqual(expected.map(([name]) => name).sort());
  for (const [name, table] of expected) {
    expect(outputs[name].dims).toEqual([rows.length, table[0].length]);
    const errors = table
      .flat()
      .map((value, i) => Math.abs(outputs[name].data[i] - value) / Math.max(1, Math.abs(value)));
    expect(Math.max(...errors), name).toBeLessThan(1e-9);
  }
}
