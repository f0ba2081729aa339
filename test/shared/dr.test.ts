import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { rowsOf } from "../../src/numeric/matrix.ts";
import { dot } from "../../src/numeric/vector.ts";
import { estimate } from "../spectral/tables.ts";

const FOLDER = `${process.env.FEWDIM_DATA ?? "../shared/data"}/real`;
const METHODS = { sir: "sir", save: "save", phdres: "phd" };
const { fits } = JSON.parse(readFileSync(`${FOLDER}/dr-reference.json`, "utf8"));

function tableOf({ data, call, predictors }) {
  const [header, ...lines] = readFileSync(`${FOLDER}/${data}`, "utf8").trim().split(/\r?\n/);
  const names = header.replaceAll('"', "").split(",");
  const rows = lines.map((line) => line.split(",").map(Number));
  return {
    x: rows.map((row) => predictors.map((name) => row[names.indexOf(name)])),
    y: rows.map((row) => row[names.indexOf(call.match(/dr\((\w+)/)[1])]),
  };
}

for (const fit of fits.filter(({ method, call }) => method in METHODS && !call.includes("slices.arc"))) {
  test(`equals R's ${fit.call}`, async () => {
    const asked = fit.call.match(/nslices = (\d+)/)?.[1];
    // A direction with a zero eigenvalue is arbitrary.
    const dims = fit.eigenvalues.filter((value) => Math.abs(value) > 1e-10).length;
    const found = await estimate(tableOf(fit), { method: METHODS[fit.method], dims, slices: asked && Number(asked) });

    for (const [k, value] of fit.eigenvalues.entries()) expect(found.eigenvalues[k]).toBeCloseTo(value, 8);
    for (const [k, direction] of rowsOf(found.directions).entries()) {
      const sign = Math.sign(dot(direction, fit.directions[k]));
      for (const [j, weight] of direction.entries()) expect(sign * weight).toBeCloseTo(fit.directions[k][j], 8);
    }
    const degrees = fit.tests.df ?? fit.tests["df(Nor)"];
    const pValues = fit.tests["p.value"] ?? fit.tests["p.value(Nor)"] ?? fit.tests["Normal theory"];
    for (const [k, statistic] of fit.tests.Stat.entries()) {
      if (degrees[k] <= 0 || k >= dims) continue;
      expect(found.dimensionTests[k].statistic).toBeCloseTo(statistic, 8);
      expect(found.dimensionTests[k].degrees).toBe(degrees[k]);
      expect(found.dimensionTests[k].pValue).toBeCloseTo(pValues[k], 8);
    }
  });
}
