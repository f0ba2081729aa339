import { writeFileSync } from "node:fs";
import { fit } from "fewdim";
import { fit as fitFile } from "fewdim/node";
import { generate, runExperiment } from "fewdim/theory";

const { x, y } = generate("single-index", { rows: 300, columns: 4, noise: 0.1 });
writeFileSync("rows.json", JSON.stringify({ x: x.map((row) => [...row]), y: [...y] }));
console.log(
  JSON.stringify({
    inMemory: (await fit({ x, y })).directions.length,
    fromFile: (await fitFile("rows.json", { method: "sir" })).directions.length,
    claimsHold: (await runExperiment("query-bound", { columns: 8 })).holds,
  }),
);
