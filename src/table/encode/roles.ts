/** Which columns are responses, weights and candidate inputs. */
import { InputError, mention, worded } from "../../numeric/errors.ts";
import { range } from "../../numeric/vector.ts";
import { type Grid, labelAt, namesOf, quoted } from "../cells/grid.ts";
import { columnFinder, isUnnamed, noSuchColumn } from "../cells/names.ts";
import type { TableOptions } from "../cells/options.ts";

/** Positions of columns. */
export interface Roles {
  readonly responses: readonly number[];
  readonly weights: number | null;
  readonly inputs: readonly number[];
  /** Inputs that the user named, which are never taken for identifiers. */
  readonly chosen: ReadonlySet<number>;
  readonly categories: ReadonlySet<number>;
  readonly notes: readonly string[];
}

/** What a trailing separator leaves. */
function isPadding(grid: Grid, position: number): boolean {
  const column = grid.columns[position];
  if (grid.named && !isUnnamed(column.name)) return false;
  for (let i = 0; i < grid.rows; i++) if (labelAt(column, i) !== undefined) return false;
  return true;
}

export function assignRoles(grid: Grid, options: TableOptions): Roles {
  const names = namesOf(grid);
  const find = columnFinder(names);
  const positions = (option: "target" | "columns" | "ignore" | "categories" | "weights"): number[] => {
    // A name with commas is a list, unless a column has that very name.
    const wanted = [options[option] ?? []]
      .flat()
      .flatMap((name) => (find(name) < 0 ? name.split(",").map((part) => part.trim()) : name));
    const absent = wanted.find((name) => find(name) < 0);
    if (absent !== undefined) throw noSuchColumn(grid.name, absent, names, option);
    return [...new Set(wanted.map(find))];
  };
  const chosen = new Set(positions("columns"));
  const ignored = new Set(positions("ignore"));
  const categories = new Set(positions("categories"));
  const weights = positions("weights")[0] ?? grid.given?.weights ?? null;
  const free = range(names.length).filter((j) => j !== weights && !ignored.has(j) && !isPadding(grid, j));

  let responses: readonly number[] = positions("target");
  const notes: string[] = [];
  if (responses.length === 0 && grid.given) responses = grid.given.responses;
  if (responses.length === 0) {
    const last = free.findLast((j) => !chosen.has(j) && !names[j].startsWith("__index_level_"));
    if (last === undefined) {
      throw new InputError(worded`${grid.name} has no column left for the response; use ${mention("target")}`);
    }
    responses = [last];
    const which = free.at(-1) === last && !ignored.has(names.length - 1) ? "last column" : "last unused column";
    notes.push(`The response is ${quoted(names[last])}, the ${which}; choose another with --target.`);
  }
  const both = responses.find((j) => j === weights || chosen.has(j));
  if (both !== undefined) {
    throw new InputError(
      `${quoted(names[both])} cannot be both the response and ${both === weights ? "the weights" : "an input"}`,
    );
  }
  const taken = new Set([...responses, ...(grid.given?.responses ?? []), grid.given?.weights]);
  const inputs = free.filter((j) => (options.columns ? chosen.has(j) : !taken.has(j)));
  return { responses, weights, inputs, chosen, categories, notes };
}
