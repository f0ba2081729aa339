import { expect, test } from "vitest";
import { isSmall, readJson, readXy, syntheticCases } from "../../bench/fit/reference.ts";
import { geometricMean } from "../../bench/harness.ts";
import { fit } from "../../src/index.ts";
import { errorBetween, share } from "../support/simulate.ts";

test("on the small reference cases the dimension is right, and the error is far below MAVE's", async () => {
  const [ratios, right] = [[], []];
  for (const { k, files, peers } of syntheticCases().filter(isSmall)) {
    let error = 0;
    for (const { file, basis } of files) {
      const { dimension, directions } = await fit(readXy("synthetic", file), { sparse: false });
      right.push(dimension === k);
      error += errorBetween(directions, basis) / files.length;
    }
    ratios.push(error / peers.meanMAVE.error);
  }
  expect(share(right)).toBeGreaterThanOrEqual(0.95);
  expect(geometricMean(ratios)).toBeLessThan(0.65);
});

test("the airfoil's drag is predicted better than by any peer, along the simulator's own leading direction", async () => {
  const { validation, directions } = await fit(readXy("real", "naca_drag.csv"), { dims: 4 });
  const { basis } = readJson("real", "naca_drag.gradient-subspace.json");
  expect(validation.r2).toBeGreaterThan(0.9515);
  expect(errorBetween(directions.slice(0, 1), basis.slice(0, 1))).toBeLessThan(0.2);
});
