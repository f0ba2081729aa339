import { expect, test, vi } from "vitest";
import { fitExample } from "../../src/fit/example.ts";
import { fit } from "../../src/fit/fit.ts";
import { resultLines } from "../../src/report/text.ts";

vi.mock("@observablehq/plot", () => expect.unreachable("Plot was loaded"));
vi.mock("linkedom/worker", () => expect.unreachable("linkedom was loaded"));

test("printing loads no plotting library, and needs neither the model nor the rows", async () => {
  const result = await fit(fitExample(), { dims: 2 });
  expect(resultLines(JSON.parse(JSON.stringify(result)))[0]).toMatch(/^yield depends on 2 directions/);
});
