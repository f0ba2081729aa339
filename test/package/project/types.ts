import { type FitResult, loadModel } from "fewdim";
import { fit } from "fewdim/node";
import { hermite } from "fewdim/theory";

export const result: FitResult = await fit("table.csv", { dims: 1, threads: 2 });
export const predictions = loadModel("{}").predict([[hermite(2, 1)]]);
// @ts-expect-error: the methods are a closed list
await fit("table.csv", { method: "other" });
