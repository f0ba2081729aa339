/** The method `auto`: grow, train and prune on a sample, orient the neurons, and finish on every row. */
import type { Activation } from "../gaussian/activations.ts";
import type { Dataset } from "../passes/dataset.ts";
import type { Findings } from "./findings.ts";
import { withoutGrossErrors } from "./gross-errors.ts";
import { widthOf } from "./network.ts";
import { fitEveryRow } from "./polish.ts";
import { RowSource } from "./rows.ts";
import { ActivationRace } from "./search/choose-activation.ts";
import { absorbLinear, atWidth, orNoNeurons, trainFully } from "./search/finish.ts";
import { affineFit, needsLinear, ROUNDING, WidthSearch } from "./search/width-search.ts";
import type { Fit, Workshop } from "./train.ts";

export interface AutoOptions {
  readonly activation?: Activation;
  readonly width?: number;
  readonly maxWidth: number;
}

export async function recoverAuto(
  dataset: Dataset,
  pool: RowSource,
  workshop: Workshop,
  { activation, width, maxWidth }: AutoOptions,
): Promise<Findings> {
  const { scaling } = pool;
  // A search has to pass through wider networks to reach the one asked for.
  const widest = width === undefined ? maxWidth : 2 * width + 4;
  let source = pool;
  const start = (one: Activation): WidthSearch => new WidthSearch(workshop, source, one, widest);

  workshop.task.begin(activation ? "Searching for neurons" : "Searching for neurons and their activation");
  const race = activation ? null : new ActivationRace(workshop, start);
  let search = race ? await race.run(source) : start(activation as Activation);
  await search.run();
  const { path } = search;
  for (let attempt = 0; attempt < 3 && search.fit.mse >= ROUNDING; attempt++) {
    const { network } = search.fit;
    const cleaned = withoutGrossErrors(source.block, scaling, network);
    if (!cleaned) break;
    source = new RowSource(cleaned, scaling, workshop.random);
    search = race ? await new ActivationRace(workshop, start).run(source) : start(network.activation);
    await search.run();
    path.push(...search.path);
  }

  workshop.task.begin("Orienting the neurons");
  const { rows } = search;
  let fit: Fit = orNoNeurons(rows, await trainFully(workshop, rows, search.fit));
  const isCutShort = width === undefined && widthOf(fit.network) >= search.widest && fit.mse >= ROUNDING;
  const foundWidth = widthOf(fit.network);
  if (width !== undefined && width !== foundWidth) {
    const { activation: found } = fit.network;
    const from = foundWidth === 0 ? affineFit(rows, found, needsLinear(found)) : fit;
    fit = await trainFully(workshop, rows, await atWidth(workshop, rows, from, width));
  }
  const oriented = await absorbLinear(workshop, rows, fit, !activation);

  workshop.task.begin("Fitting every row");
  const hasEveryRow = dataset.isWhole && rows.count === dataset.sample.x.rows;
  const last = hasEveryRow ? await trainFully(workshop, rows, oriented.fit, 0.03) : oriented.fit;
  const measured = await fitEveryRow(dataset, scaling, workshop, rows, last, !hasEveryRow);
  const others = [...(race?.trials.values() ?? [])];
  return { ...measured, rows, source, path, others, foundWidth, isCutShort, isAmbiguous: oriented.isAmbiguous };
}
