/** What held-out rows say: the scores, whether a blend is worth saving, and whether the directions are enough. */

import { DIRECTIONS, LINEAR } from "../../model/blend.ts";
import { type Matrix, row, rowsOf } from "../../numeric/matrix.ts";
import { orderOf } from "../../numeric/vector.ts";
import { fitOfSteps } from "../../sample/dependence/over-time.ts";
import { outcomeOf } from "../../sample/dependence/residuals.ts";
import type { HeldOut } from "./held-out.ts";
import { accuracyOn, explainedBy, gainOver } from "./scores.ts";
import { CLEARLY, NEGLIGIBLE_SHARE, type Validation } from "./validation.ts";

export interface Verdict {
  readonly validation: Validation;
  readonly keepsBlend: boolean;
  readonly sufficient: boolean;
  /** The saved model's held-out means. */
  readonly means: readonly Matrix[];
}

/** A blend is saved if it removes the first of these shares of the error by a standard error, or the second at all. */
const WORTHWHILE = [0.01, 0.1];

export function validationOf({ observed, members, rows, folds }: HeldOut, means: readonly Matrix[]): Validation {
  const models = [means, members[DIRECTIONS], members[LINEAR]];
  const [saved, directions, linear] = models.map((own) => explainedBy(observed, own));
  const [hits, directionsHits, linearHits] = models.map((own) => accuracyOn(observed, own));
  return {
    r2: saved.value,
    r2Error: saved.error,
    directionsR2: directions.value,
    linearR2: linear.value,
    ...(hits && {
      accuracy: hits.value,
      accuracyError: hits.error,
      directionsAccuracy: directionsHits?.value,
      linearAccuracy: linearHits?.value,
    }),
    rows: rows.x.rows,
    folds: folds.length,
  };
}

/** Unrelated series that wander can predict each other's held-out stretches by chance, but not each other's steps. */
export function mayBeTrusted({ rows: { extras }, observed }: HeldOut, means: readonly Matrix[]): boolean {
  if (!extras?.time || extras.group) return true;
  const order = orderOf(extras.time);
  return observed.some(({ outputs }, r) => {
    const outcomes = rowsOf(outputs).map((values, k) => outcomeOf(values, row(means[r], k)));
    return fitOfSteps(outcomes, order, 2).gain > 0;
  });
}

export function verdictOf(heldOut: HeldOut, mayBlend: boolean): Verdict {
  const { observed, members, blended } = heldOut;
  const explained = explainedBy(observed, blended).value;
  const gain = gainOver(observed, blended, members[DIRECTIONS]);
  const error = 1 - explained + gain.value;
  const keepsBlend =
    mayBlend &&
    mayBeTrusted(heldOut, blended) &&
    error > 1e-20 &&
    gain.value > Math.min(WORTHWHILE[1] * error, Math.max(gain.error, WORTHWHILE[0] * error));
  const means = keepsBlend ? blended : members[DIRECTIONS];
  // A kernel that predicts nothing still beats directions that predict worse than nothing.
  const missed = Math.min(gain.value, explained);
  const sufficient = !(keepsBlend && missed > CLEARLY * gain.error && missed > NEGLIGIBLE_SHARE * explained);
  return { validation: validationOf(heldOut, means), keepsBlend, sufficient, means };
}
