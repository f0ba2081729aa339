/** What a candidate has left unexplained, in which each source of a leap looks for several directions at once. */

import { offKnown } from "../../gaussian/filtered-pca.ts";
import { partsOf } from "../../model/link.ts";
import { symmetricEigen } from "../../numeric/eigen.ts";
import type { Matrix } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";
import type { Block } from "../../table/encode/block.ts";
import { unexplainedShare } from "./gain.ts";
import { chosenOf, type Path } from "./path.ts";
import { clippedFilter, residualsOf } from "./residuals.ts";
import type { Search } from "./starts.ts";

export interface Remainder {
  readonly block: Block;
  /** The candidate's directions. */
  readonly known: Matrix;
  /** Its residuals, each as a `clippedFilter`. */
  readonly targets: readonly Float64Array[];
  /** Of the response, from 0 to 1. */
  readonly share: number;
  /** The operations that a source may take. */
  readonly budget: number;
  readonly random: Random;
}

/** When nothing is explained yet. */
const WHOLE_BUDGET = 1.5e10;

export function remainderOf({ problem, random }: Search, path: Path): Remainder {
  const { block } = problem;
  const holder = chosenOf(path);
  // A close fit of one response says nothing of the others.
  const share = block.y.cols > 1 ? 1 : unexplainedShare(problem, holder, path.candidates[0]);
  const targets = residualsOf(block, holder).map((residuals) => clippedFilter(block, residuals));
  return { block, known: partsOf(holder.link).directions, targets, share, budget: share * WHOLE_BUDGET, random };
}

interface Moments {
  readonly moments: Matrix;
  /** The largest eigenvalue that noise would give them with normal inputs. */
  readonly normalEdge: number;
}

interface Finding {
  /** The moments off the known span. */
  readonly unknown: Matrix;
  /** Their top eigenvalue over the noise's, and the number that are above the noise's. */
  readonly height: number;
  readonly count: number;
}

/** For the target whose moments stand highest above the noise. */
export function plainestFinding({ known, targets }: Remainder, momentsOf: (target: Float64Array) => Moments): Finding {
  const findings = targets.map(momentsOf).map(({ moments, normalEdge }) => {
    const unknown = offKnown(moments, known);
    const { values } = symmetricEigen(unknown);
    // A signal only raises eigenvalues, so the lowest shows the noise of inputs that are far from normal.
    const edge = Math.max(normalEdge, -values[values.length - 1]);
    return { unknown, height: values[0] / edge || 0, count: values.filter((value) => value > edge).length };
  });
  return findings.reduce((best, finding) => (finding.height > best.height ? finding : best));
}
