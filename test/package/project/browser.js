import { fit, renderReport } from "fewdim";
import { generate } from "fewdim/theory";

fit(generate("single-index", { rows: 300, columns: 4, noise: 0.1 })).then(async (result) => {
  console.log(result.directions.length, (await renderReport(result)).includes("<svg"));
});
