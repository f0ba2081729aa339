/** `diagnose` on tables whose exponents are known, and its verdicts on public tables. */

import { type DiagnoseResult, diagnose } from "../../dist/index.js";
import { drawTable, KINDS, type Kind } from "../diagnose/tables.ts";
import { arenaLines } from "../fit/arena.ts";
import { dataPath, readJson } from "../fit/reference.ts";
import { type BenchOptions, printTable } from "../harness.ts";

const OUTCOMES = ["right", "undetermined", "wrong"] as const;
/** Development used lower ones. */
const FIRST_SEED = 91_000;
/** For each kind, whether each of its tables has enough rows. */
const SIZES = [true, false, true, false, true];

/** Wrong if any exponent is, or if the verdict opposes the leap. Right if all are given. */
function outcomeOf(result: DiagnoseResult, { exponents }: Kind): (typeof OUTCOMES)[number] {
  const given = [result.informationExponent, result.generativeExponent, result.leapExponent];
  const judged = exponents.flatMap((truth, i) => (truth === null ? [] : [{ truth, answer: given[i] }]));
  const [information, , leap] = exponents;
  // With no leap exponent given, a slope is claimed only for the stages that are sure.
  const deniesPlateau =
    result.verdict === "slope" && (information > 2 || ((leap ?? 1) > 2 && result.leapExponent !== null));
  const inventsStall = result.verdict === "stall" && leap === 1;
  if (deniesPlateau || inventsStall || judged.some(({ truth, answer }) => answer !== null && answer !== truth))
    return "wrong";
  return judged.some(({ answer }) => answer === null) ? "undetermined" : "right";
}

async function knownExponents(quick: boolean): Promise<void> {
  const results: { group: string; name: string; hasEnoughRows: boolean; outcome: string }[] = [];
  let seed = FIRST_SEED;
  for (const hasEnoughRows of quick ? [false] : SIZES) {
    for (const [group, kinds] of Object.entries(KINDS)) {
      for (const kind of kinds) {
        const result = await diagnose(drawTable(kind, ++seed, hasEnoughRows));
        const outcome = outcomeOf(result, kind);
        results.push({ group, name: kind.name, hasEnoughRows, outcome });
        const exponents = [result.informationExponent, result.generativeExponent, result.leapExponent];
        console.error(
          `${outcome}: ${kind.name}, seed ${seed}, ${result.reading.rows} rows: ${exponents}, ${result.verdict}`,
        );
      }
    }
  }
  const counts = (own: typeof results): number[] =>
    [true, false].flatMap((size) =>
      OUTCOMES.map(
        (wanted) => own.filter(({ hasEnoughRows, outcome }) => hasEnoughRows === size && outcome === wanted).length,
      ),
    );
  const head = ["Enough rows", "Few rows"].flatMap((size) => OUTCOMES.map((outcome) => `${size}: ${outcome}`));
  const rowsBy = (key: "name" | "group") =>
    [...new Set(results.map((result) => result[key]))].map((label) => [
      label.replaceAll("|", "\\|"),
      ...counts(results.filter((result) => result[key] === label)),
    ]);
  printTable("Each link", ["Link", ...head], rowsBy("name"));
  printTable("Summary", ["Links", ...head], [...rowsBy("group"), ["all", ...counts(results)]]);
}

/** Of more than two classes, the first row's is set against the rest. */
function arenaTable(name: string, hasClasses: boolean) {
  const { lines, tableOf } = arenaLines(dataPath("arena", `${name}.csv.gz`));
  const label = (line: string): string => line.slice(line.lastIndexOf(",") + 1);
  const marked = (line: string): string =>
    `${line.slice(0, line.lastIndexOf(","))},${label(line) === label(lines[0]) ? "one" : "rest"}`;
  return tableOf(hasClasses ? lines.map(marked) : lines);
}

async function arena(quick: boolean): Promise<void> {
  const entries = Object.entries<{ response: "number" | "classes"; rows: number }>(readJson("arena", "peers.json"));
  const rows = [];
  for (const [name, { response }] of entries.filter(([, entry]) => !quick || entry.rows < 300)) {
    const { verdict, experiment } = await diagnose(await arenaTable(name, response === "classes"), { response });
    rows.push([name, verdict, experiment?.plain.r2 ?? "", experiment?.plain.stepsToGoal ?? ""]);
  }
  printTable("Public tables", ["Table", "Verdict", "Adam's R²", "Steps to the goal"], rows);
  const troubled = rows.filter(([, verdict]) => verdict === "stall" || verdict === "plateau");
  printTable("Summary", ["Tables", "With a plateau or a stall"], [[rows.length, troubled.length]]);
}

export default async function ({ quick }: BenchOptions): Promise<void> {
  await knownExponents(quick);
  await arena(quick);
}
