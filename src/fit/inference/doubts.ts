/** Warnings about the chosen dimension, and about how far the directions and their errors can be trusted. */

import { counted } from "../../numeric/format.ts";
import { totalWeight } from "../../numeric/statistics.ts";
import { areDependent } from "../../sample/folds.ts";
import type { Estimate, Job } from "../search/estimator.ts";
import { CLOSE_CALL, MARGIN, requiredGain } from "../search/gain.ts";
import { MOST_DIMENSIONS } from "../search/policy.ts";
import { ROWS_FOR_EACH_AXIS } from "../search/residuals.ts";
import { assessInSample, isScant } from "./assessment.ts";
import { isRegression } from "./unshrunk.ts";

const FEW_EFFECTIVE = 0.2;
const NEARLY_EXACT = 0.99;

/** `doPredict` is true if held-out rows have shown that the directions do. */
export function doubts({ dataset, dims, design, sample }: Job, found: Estimate, doPredict = false): string[] {
  const { path, candidate } = found;
  const { candidates, chosen } = path;
  const warnings: string[] = [];
  const lead = (other: number): number =>
    candidates[chosen].evidence - (candidates[other]?.evidence ?? Number.NEGATIVE_INFINITY);
  if (dims !== undefined) {
    if (lead(chosen - 1) < 0)
      warnings.push(`The data does not support ${counted(dims, "direction")}: the weakest may be noise.`);
  } else if (chosen === MOST_DIMENSIONS && chosen < design.axes.rows) {
    warnings.push(
      `The search stopped at its limit of ${MOST_DIMENSIONS} directions; there may be more. Ask for them with --dims.`,
    );
  } else {
    /** The lead of one more direction, less what a large table asks of it beyond the usual margin. */
    const netLead = (fewer: number): number =>
      candidates[fewer + 1]?.evidence -
      candidates[fewer].evidence -
      requiredGain(path.problem, candidates[fewer]) +
      MARGIN;
    // An idle direction costs little evidence, so a larger dimension is a rival only if it is ahead.
    const rival = [chosen + 1, chosen - 1].find((other) =>
      other > chosen ? netLead(chosen) > 0 : other >= 0 && Math.abs(netLead(other)) < CLOSE_CALL,
    );
    if (rival !== undefined && !(rival === 0 && doPredict))
      warnings.push(`The dimension is a close call: ${counted(rival, "direction")} would be nearly as plausible.`);
  }
  if (found.posterior && isScant(found) && !isRegression(found.unselected ?? found.posterior)) {
    warnings.push(
      "There are few rows for each fitted parameter, so the directions may be less certain than their errors say.",
    );
  }
  if (areDependent(found.design.block) && (found.unselected ?? found.posterior)?.isDrawn) {
    warnings.push(
      "There are too many weights to leave out each group or stretch of time in turn, so the errors allow for the rows' dependence only on average, and some may be too small.",
    );
  }
  // Without noise the likelihood rises for ever, long after the directions have settled.
  if (candidate.converged === false && assessInSample(found.design, candidate).r2 < NEARLY_EXACT) {
    warnings.push("The fit was still improving when it reached its limit of steps, so the directions may be rough.");
  }
  const { x, weights } = sample.block;
  if (!dataset.isWhole && x.rows < ROWS_FOR_EACH_AXIS * x.cols) {
    warnings.push(
      `The search saw only ${x.rows} of the ${dataset.reading.rows} rows, which is few for ${x.cols} columns, so it may have missed a direction. If --memory lets it hold the table, it sees more.`,
    );
  }
  const observations = totalWeight(x.rows, weights) * sample.overlap;
  if (observations < FEW_EFFECTIVE * x.rows) {
    warnings.push(
      `The weights are so uneven that ${counted(x.rows, "row")} say only as much as ${Math.round(observations)} equal ones, so a direction may be missed.`,
    );
  }
  return warnings;
}
