import { expect, test } from "vitest";
import { BufferPool, doubles } from "../../src/numeric/buffer-pool.ts";

test("a pool reuses each purpose's memory, keeps purposes apart, and grows on demand", () => {
  const pool = new BufferPool();
  const first = doubles(pool, "values", 100).fill(1);
  doubles(pool, "weights", 100).fill(2);
  expect(first).toEqual(new Float64Array(100).fill(1));
  expect(doubles(pool, "values", 105).buffer).toBe(first.buffer);
  expect(doubles(pool, "values", 1000)).toHaveLength(1000);
});
