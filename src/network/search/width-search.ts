/** The search over widths for one activation. Each round grows the network, trains it and prunes it again. */
import type { Activation } from "../../gaussian/activations.ts";
import { norm, orderOf } from "../../numeric/vector.ts";
import { errorParameters, errorPass, meanError } from "../error-pass.ts";
import {
  emptyNetwork,
  hasLinear,
  type Network,
  parameterCount,
  weightsOf,
  widthOf,
  withLinear,
  withoutNeuron,
} from "../network.ts";
import { OuterLayer } from "../outer-layer.ts";
import { CHANCE_EXCESS } from "../residual-pca.ts";
import type { WidthStep } from "../result.ts";
import type { RowSource, Rows } from "../rows.ts";
import { type Fit, SPARSITY, train, type Workshop } from "../train.ts";
import { finishNearlyExact, isExact, NEARLY_EXACT } from "./endgame.ts";
import { findLeads, grow, type Leads, trainWithinLeads, typicalLength } from "./grow.ts";
import { prune } from "./prune.ts";
import { better, neuronPrice, scoreOf } from "./score.ts";

/** An error this small is the rounding of a table written to about six digits. */
export const ROUNDING = 1e-10;

const LEAST_ROWS = 1920;
const ROWS_PER_PARAMETER = 5;
const SCARCE = 4;
const SCARCE_EFFORT = 2;
/** A round adds this share of the width, and at least so many neurons. */
const GROWTH = 0.5;
const LEAST_GROWTH = 4;
const STEPS = 8;
const MOST_FAILURES = 3;
const MOST_ROUNDS = 40;

/** Whether turning a neuron round changes the linear term; see orient.ts. The absolute value belongs with ReLU. */
export function needsLinear({ symmetry, leak }: Activation): boolean {
  return leak !== null || (symmetry?.parity === 1 && symmetry.slope !== 0);
}

/** The best fit without neurons. */
export function affineFit(rows: Rows, activation: Activation, linear: boolean): Fit {
  const outer = new OuterLayer(rows, emptyNetwork(activation, rows.cols, linear));
  const network = outer.refit();
  // The sums give the error only to rounding in the response's variance, so it is measured again.
  return { network, mse: new OuterLayer(rows, network).mse };
}

export class WidthSearch {
  readonly path: WidthStep[] = [];
  /** The best so far, on `rows`. */
  fit: Fit;
  rows: Rows;
  isDone = false;
  /** Rounds in a row that gained nothing although they had all the rows. */
  failures = 0;
  private readonly workshop: Workshop;
  private readonly source: RowSource;
  private readonly maxWidth: number;
  private leastRows = LEAST_ROWS;

  constructor(workshop: Workshop, source: RowSource, activation: Activation, maxWidth: number) {
    this.workshop = workshop;
    this.source = source;
    this.maxWidth = maxWidth;
    this.rows = source.take(Math.max(this.leastRows, 20 * source.cols));
    this.fit = affineFit(this.rows, activation, needsLinear(activation));
  }

  /** Parameters stay under 80% of the rows, beyond which a small error would prove nothing. */
  get widest(): number {
    const affordable = Math.floor((0.8 * this.source.count) / (this.source.cols + 1));
    return Math.max(1, Math.min(this.maxWidth, affordable - Number(hasLinear(this.fit.network))));
  }

  /** Goes on from another network, such as one with a different activation. */
  async resume(network: Network): Promise<void> {
    this.fit = await train(this.workshop, this.rows, network, { steps: 10, tolerance: 0.1 });
    this.failures = 0;
    this.isDone = false;
  }

  async run(): Promise<void> {
    while (!this.isDone) await this.round();
  }

  async round(): Promise<void> {
    const width = widthOf(this.fit.network);
    const wanted = Math.max(LEAST_GROWTH, Math.ceil(GROWTH * width));
    const added = Math.max(1, Math.min(wanted + 4 * this.failures, this.widest - width));
    await this.useRows(Math.max(this.leastRows, ROWS_PER_PARAMETER * (width + added) * (this.source.cols + 1)));
    let { rows, fit: before } = this;
    let isStructured = true;
    let grownTo = width;
    if (!isExact(before)) {
      const leads = findLeads(rows, before, wanted + Math.floor(this.failures / 2));
      const tried = await this.growAndPrune(leads, added);
      grownTo += added;
      isStructured = leads.excess > CHANCE_EXCESS || before.mse > 0.25;
      // A neuron too weak to count may still lead the next round to a hard target's directions.
      const best = width === 0 && this.failures < MOST_FAILURES - 1 ? tried : better(rows, before, tried);
      if (widthOf(best.network) <= this.widest) this.fit = best;
    }
    // While every new neuron is still needed, more neurons gain more than patient steps would.
    const isStillGrowing = widthOf(this.fit.network) === grownTo && grownTo < this.widest && this.fit.mse > 1e-7;
    if (this.fit.mse < NEARLY_EXACT && !isStillGrowing && widthOf(this.fit.network) > 0) {
      this.fit = await train(this.workshop, rows, this.fit.network, { steps: 8, tolerance: 0.3 });
      if (this.lacksRowsBetweenKinks()) {
        await this.useRows(3 * rows.count);
        before = await train(this.workshop, this.rows, before.network, { steps: 0 });
        rows = this.rows;
      }
      this.fit = await finishNearlyExact(this.workshop, rows, this.fit, this.widest);
    }
    const accepted = scoreOf(rows, this.fit) < scoreOf(rows, before) - neuronPrice(rows) / 2;
    const rmse = Math.sqrt(this.fit.mse) * this.source.scaling.responseScale;
    this.path.push({ grownTo, width: widthOf(this.fit.network), rmse, rows: rows.count, accepted });
    // Small gains at the same width are only slow training, which could go on for ever.
    const isProgress = accepted && (widthOf(this.fit.network) !== width || this.fit.mse < 0.7 * before.mse);
    this.planNextRound(isProgress, isStructured);
  }

  private async useRows(count: number): Promise<void> {
    if (count <= this.rows.count || this.rows.count === this.source.count) return;
    this.rows = this.source.take(count < 0.75 * this.source.count ? count : this.source.count);
    const { network } = this.fit;
    this.fit =
      widthOf(network) === 0
        ? affineFit(this.rows, network.activation, hasLinear(network))
        : await train(this.workshop, this.rows, network, { steps: 3 });
  }

  /** Only the rows between two close kinks tell those neurons apart, and the usual number of rows has too few there. */
  private lacksRowsBetweenKinks(): boolean {
    const { network, mse } = this.fit;
    return network.activation.kinks.length > 0 && mse > ROUNDING && this.rows.count < 15 * parameterCount(network);
  }

  private async growAndPrune(leads: Leads, added: number): Promise<Fit> {
    const { workshop, rows, failures } = this;
    let network = grow(rows, this.fit.network, leads, added, workshop.random);
    if (failures > 0) network = await trainWithinLeads(workshop, rows, network, leads);
    // With few rows for its parameters a network can fit them by rote, and the lasso needs longer to undo that.
    const isScarce = rows.count < SCARCE * parameterCount(network);
    const effort = failures + (isScarce ? SCARCE_EFFORT : 0);
    const options = { steps: STEPS * (1 + effort), sparsity: SPARSITY, tolerance: 0.01 / (1 + 3 * effort) };
    const grown = await train(workshop, rows, network, options);
    const pruned = await prune(workshop, rows, grown, failures > 0 ? 2 : 1);
    return this.offerLinearTerm(await train(workshop, rows, pruned.network, { steps: 10, tolerance: 0.1 }));
  }

  /** A neuron with short weights hardly bends, and may be standing in for a linear term. */
  private async offerLinearTerm(fit: Fit): Promise<Fit> {
    const { workshop, rows } = this;
    const { network, mse } = fit;
    const lengths = weightsOf(network).map(norm);
    const [flattest] = orderOf(lengths);
    const isFlat = lengths[flattest] < 0.3 * typicalLength(network.activation);
    if (hasLinear(network) || !isFlat || mse > 0.05 || isExact(fit)) return fit;
    const start = new OuterLayer(rows, withLinear(withoutNeuron(network, flattest), true)).refit();
    return better(rows, fit, await train(workshop, rows, start, { steps: 12, tolerance: 0.1 }));
  }

  private planNextRound(isProgress: boolean, isStructured: boolean): void {
    const hasAllRows = this.rows.count === this.source.count;
    const isRounding = this.fit.mse < ROUNDING;
    if (isRounding && (hasAllRows || this.holdsOnOtherRows())) this.isDone = true;
    else if (isProgress && !isRounding) this.failures = 0;
    else if (!hasAllRows) this.leastRows = (isStructured ? 3 : 9) * this.rows.count;
    else this.isDone = ++this.failures >= (isStructured ? MOST_FAILURES : 1);
    if (widthOf(this.fit.network) >= this.maxWidth || this.path.length >= MOST_ROUNDS) this.isDone = true;
  }

  private holdsOnOtherRows(): boolean {
    const { block, scaling } = this.source;
    const mse = meanError(errorPass.sumBlock(block, errorParameters(this.fit.network, scaling)), scaling);
    return mse < Math.max(1e-20, 4 * this.fit.mse);
  }
}
