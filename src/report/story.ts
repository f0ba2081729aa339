/** What a report says, apart from how it is laid out. Every string is plain text. */
import type { Markish, PlotOptions } from "@observablehq/plot";

export interface Swatch {
  readonly label: string;
  readonly colour: string;
  /** The default is a dot. */
  readonly shape?: "dot" | "line";
}

export interface Figure {
  readonly title: string;
  readonly plot: PlotOptions & { readonly marks: Markish[] };
  readonly legend?: readonly Swatch[];
  readonly note?: string;
  /** Makes the mark that follows the pointer, on pages that run scripts. */
  readonly tip?: () => Markish;
}

export interface DataTable {
  readonly head: readonly string[];
  readonly rows: readonly (readonly string[])[];
  /** The leading columns that hold words, not numbers. The default is 1. */
  readonly textColumns?: number;
  /** If given, the table is folded away under these words. */
  readonly folded?: string;
}

export interface Section {
  readonly title: string;
  readonly text?: string;
  readonly points?: readonly string[];
  readonly figures?: readonly Figure[];
  readonly tables?: readonly DataTable[];
}

export interface Fact {
  readonly label: string;
  readonly value: string;
  readonly detail?: string;
}

export interface Story {
  /** The command that the result came from. */
  readonly command: string;
  /** The main finding, in one plain sentence. */
  readonly finding: string;
  readonly detail?: string;
  readonly facts: readonly Fact[];
  readonly warnings: readonly string[];
  readonly sections: readonly Section[];
}

/** `[item]` if `condition` holds, to spread into a list. */
export function when<T>(condition: unknown, item: () => T): T[] {
  return condition ? [item()] : [];
}
