import type { Importance } from "../../fit/importance/importance.ts";
import type { FitResult } from "../../fit/result.ts";
import { counted } from "../../numeric/format.ts";
import { type Section, when } from "./story.ts";
import { fixed, listed, probability, shortened } from "./wording.ts";

const MOST_RANKED = 12;
/** Less would print as 0. */
const LEAST_SHOWN = 0.0005;

export function leadingColumns({ importance }: FitResult): Importance[] {
  return (importance ?? []).filter(({ total }) => total >= LEAST_SHOWN).slice(0, MOST_RANKED);
}

/** For categories of several indicators, whose separate tests depend on the level that is the baseline. */
function categoryTests({ importance, model }: FitResult): string[] {
  const names = new Set(
    model?.encoding.inputs
      .filter((input) => input.kind === "category" && input.shares.length > 1)
      .map(({ name }) => name),
  );
  const tests = (importance ?? []).flatMap(({ column, pValue }) =>
    names.has(column) && pValue !== null ? `${shortened(column)} ${probability(pValue)}` : [],
  );
  return when(tests.length > 0, () => `p of each category as a whole: ${tests.slice(0, MOST_RANKED).join(", ")}.`);
}

export function importanceSection(result: FitResult): Section {
  const { importance, correlated } = result;
  const shown = leadingColumns(result);
  const hidden = (importance?.length ?? 0) - shown.length;
  return {
    topic: "importance",
    title: "Which columns matter",
    tables: [
      {
        caption: "Shares of the predictions' variance, alone (main) and with interactions (total)",
        head: ["column", "main", "total"],
        rows: shown.map(({ column, main, total }) => [column, fixed(main, 3), fixed(total, 3)]),
      },
    ],
    points: [
      ...when(hidden > 0, () => `${counted(hidden, "lesser column")} not shown; --json has them all.`),
      ...when(
        correlated?.length,
        () =>
          `${listed(correlated ?? [])} are correlated. The shares tell what the model does when each column is set on its own, not what is lost without it.`,
      ),
      ...categoryTests(result),
    ],
  };
}
