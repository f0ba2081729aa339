/** The dependence among a sample's rows: the one that was declared, or else one that the table plainly shows. */

import { counted } from "../../numeric/format.ts";
import { sum } from "../../numeric/vector.ts";
import type { Block, RowExtras } from "../../table/encode/block.ts";
import type { Response } from "../../table/encode/schema.ts";
import { areDependent } from "../folds.ts";
import { designEffectMeter } from "./design-effect.ts";
import { type Outcome, outcomesOf } from "./residuals.ts";
import { startAfresh, suspectedGroups, suspectedSites, suspectedSubjects, suspectedTime } from "./suspect.ts";

/** The kinds of dependence to look for if none is declared. */
export interface Detection {
  readonly groups: boolean;
  readonly time: boolean;
}

export const EVERY_KIND: Detection = { groups: true, time: true };

/** What a model leaves unexplained, and the degrees of freedom that it has spent. */
export interface Unexplained {
  readonly outcomes: readonly Outcome[][];
  readonly freedom: number;
}

export interface Dependence {
  /** The sample's rows, with their groups or times. */
  readonly block: Block;
  readonly designEffect: number;
  readonly isDeclared: boolean;
  /** False if it was only suspected, and the residuals do not bear it out. */
  readonly holds: boolean;
  /** Of the model that it was measured under: see `LocalFit`. */
  readonly gain: number;
}

export type DependenceUnder = (model: Unexplained) => Dependence;

/** A suspected dependence with a smaller design effect is not worth acting on. */
const NEGLIGIBLE = 1.2;
/**
 * Where the inputs explain more than this of the differences between neighbours, those are no repeated readings, but
 * runs of a design or entries of a catalogue. A true time series may still show itself by a severe design effect.
 */
const MOST_EXPLAINED = 0.25;
const SEVERE = 5;
/** Groups written one after another also drift, and a series also lingers in places. Time must count for this much more. */
const CLEARLY_MORE = 1.25;

const areLabelled = (extras?: RowExtras): boolean => Boolean(extras?.label) && extras?.group === extras?.label;

/** What was assumed, and how to overrule it. */
export function noteOn({ block: { x, extras }, isDeclared, designEffect }: Dependence): string {
  const written = extras?.count ? sum(extras.count) : x.rows;
  const rows = counted(written, "row");
  const worth = `count as about ${Math.round(written / designEffect)} independent ones`;
  if (extras?.group) {
    const groups = counted(new Set(extras.group).size, "group");
    return isDeclared
      ? `The ${rows} in ${groups} ${worth}.`
      : `The ${rows} seem to be repeated readings: they form ${groups} with matching ${areLabelled(extras) ? "labels" : "inputs"} and residuals. They ${worth}, and each group is held out whole. Name the groups with --groups COLUMN, or overrule this with --groups none.`;
  }
  return isDeclared
    ? `The ${rows} of the time series ${worth}.`
    : `The ${rows} seem to be a time series: inputs and residuals both drift with their order. They ${worth}, and are held out in unbroken stretches. Name the time with --time COLUMN, or the subjects of repeated measures with --groups COLUMN, or overrule this with --time none.`;
}

function measurer(block: Block, isDeclared: boolean, drifts = false): DependenceUnder {
  const meter = designEffectMeter(block);
  return ({ outcomes, freedom }) => {
    const { size, isPlain, local } = meter(outcomes, freedom);
    const areRepeats = areLabelled(block.extras) || local.share < MOST_EXPLAINED;
    const matters = areRepeats ? size > NEGLIGIBLE : drifts && size > SEVERE;
    return { block, designEffect: size, isDeclared, holds: isDeclared || (isPlain && matters), gain: local.gain };
  };
}

/** Null if nothing is declared and the inputs give no cause. The block is standardised and in random order. */
export function dependenceIn(
  block: Block,
  responses: readonly Response[],
  detection: Detection,
): DependenceUnder | null {
  const { extras } = block;
  if (areDependent(block)) return measurer(block, true);
  const time = detection.time && suspectedTime(block, responses);
  const subjects = detection.groups && (suspectedSubjects(block) ?? extras?.label);
  const suspecting = (structure: RowExtras, drifts: boolean): DependenceUnder =>
    measurer({ ...block, extras: { ...extras, ...structure } }, false, drifts);
  // Subjects written one after another drift as a series does, and take its place.
  if (time && subjects && startAfresh(block, subjects, time)) return suspecting({ group: subjects }, true);
  // One column is weak grounds, and must not displace a series.
  const group =
    detection.groups && (suspectedGroups(block, responses) || subjects || (!time && suspectedSites(block, responses)));
  const inGroups = group ? suspecting({ group }, false) : null;
  const overTime = time ? suspecting({ time }, true) : null;
  if (!inGroups || !overTime) return inGroups ?? overTime;
  const constant = { outcomes: outcomesOf(block.y, responses), freedom: responses.length };
  return overTime(constant).designEffect > CLEARLY_MORE * inGroups(constant).designEffect ? overTime : inGroups;
}
