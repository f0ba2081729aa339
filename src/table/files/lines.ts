/** Places at which a text file can be cut between records. */

import { BufferPool } from "../../numeric/buffer-pool.ts";
import type { Span } from "../cells/grid.ts";
import { MEGABYTE, MOST_CELL_BYTES, MOST_ROW_BYTES } from "../cells/limits.ts";
import { rowTooLong } from "../read/csv-dialect.ts";
import { readBytes, type TableFile, yieldToEvents } from "./bytes.ts";

const [TAB, LINE_FEED, RETURN, SPACE, QUOTE] = [9, 10, 13, 32, 34];
const PIECE_BYTES = 2 ** 15;

/**
 * The first place at or after `least` that follows a record, or -1 if the bytes run out. A record starts at `from`.
 * As in the kernel, only a quote that starts a cell opens a quoted text.
 */
function walkRecords(bytes: Uint8Array, from: number, least: number, delimiter: number): number {
  let startsCell = true;
  for (let at = from; at < bytes.length - 1; at++) {
    const byte = bytes[at];
    if (byte === QUOTE && startsCell) {
      // The second of a doubled quote opens the text again.
      do at++;
      while (at < bytes.length && bytes[at] !== QUOTE);
    } else if (byte === LINE_FEED || byte === RETURN) {
      if (at + 1 >= least && (byte === LINE_FEED || bytes[at + 1] !== LINE_FEED)) return at + 1;
      startsCell = true;
    } else if (byte === delimiter || (byte === TAB && delimiter === SPACE)) startsCell = true;
    else if (byte !== SPACE && byte !== TAB) startsCell = false;
  }
  return -1;
}

function nextCut(bytes: Buffer, from: number, delimiter: number | undefined): number {
  const least = from + PIECE_BYTES;
  if (least >= bytes.length) return -1;
  const cut = bytes.indexOf(LINE_FEED, least - 1) + 1;
  if (delimiter === undefined) return cut || -1;
  return cut > 0 && !bytes.subarray(from, cut).includes(QUOTE) ? cut : walkRecords(bytes, from, least, delimiter);
}

/**
 * Rising offsets from `start` to `end`, about 32 kB apart. With no delimiter, quotes do not hide line ends.
 * `diagnose` may throw a better error for the bytes from an offset, in which no record ends.
 */
export async function cutLines(
  file: TableFile,
  [start, end]: Span,
  delimiter: string | undefined,
  diagnose: (from: number, to: number) => unknown,
  signal?: AbortSignal,
): Promise<number[]> {
  const scratch = new BufferPool();
  const cuts = [start];
  for (let from = start, size = MEGABYTE, round = 1; from < end; round++) {
    const bytes = readBytes(file, from, Math.min(end, from + size), scratch);
    let reached = 0;
    for (let cut = 0; cut >= 0; cut = nextCut(bytes, reached, delimiter?.charCodeAt(0))) {
      if (cut > 0 && from + cut < end) cuts.push(from + cut);
      reached = cut;
    }
    if (from + size >= end) break;
    if (reached === 0 && size > MOST_ROW_BYTES) {
      await diagnose(from, from + size);
      throw rowTooLong(file.name);
    }
    size = reached === 0 ? 2 * size : MEGABYTE;
    from += reached;
    if (round % 32 === 0) await yieldToEvents(signal);
  }
  return end > start ? [...cuts, end] : cuts;
}

/** True if a large text shows short lines and no quote wherever it is probed, so that it needs no `cutLines`. */
export function looksPlain(file: TableFile, [start, end]: Span): boolean {
  if (end - start < 4 * MEGABYTE) return false;
  const scratch = new BufferPool();
  for (let from = start; from + PIECE_BYTES < end; from += 2 * MEGABYTE) {
    const bytes = readBytes(file, from, from + PIECE_BYTES, scratch);
    if (bytes.includes(QUOTE) || !bytes.subarray(0, PIECE_BYTES / 2).includes(LINE_FEED)) return false;
  }
  return true;
}

/** Like `cutLines`, but found without reading. `wholeRecords` moves a pair of these to the ends of records. */
export function roughCuts([start, end]: Span): number[] {
  return [...Array.from({ length: Math.floor((end - start) / PIECE_BYTES) }, (_, k) => start + k * PIECE_BYTES), end];
}

/** The first place from `least` on that follows a line feed, or else `end`. */
function lineStart(file: TableFile, least: number, end: number): number {
  for (let from = least - 1, size = 4096; from < end; from += size, size = PIECE_BYTES) {
    const at = readBytes(file, from, Math.min(end, from + size)).indexOf(LINE_FEED);
    if (at >= 0) return from + at + 1;
    if (from - least > MOST_ROW_BYTES) throw rowTooLong(file.name);
  }
  return end;
}

/** The first start of a record from the start of a line on. */
function recordStart(file: TableFile, [start, end]: Span, line: number, delimiter: number): number {
  if (line === start || line === end) return line;
  // No cell is longer than the limit, so a line that follows so long a stretch with no quote starts a record.
  let from = line;
  while (from > start) {
    const back = Math.max(start, from - MOST_CELL_BYTES - 2);
    const quote = readBytes(file, back, from).indexOf(QUOTE);
    if (quote < 0) break;
    from = back === start ? start : back + quote;
  }
  if (from === line) return line;
  const before = Math.max(start, from - MOST_ROW_BYTES);
  from = before + readBytes(file, before, from).lastIndexOf(LINE_FEED) + 1;
  const to = Math.min(end, line + MOST_ROW_BYTES);
  const cut = walkRecords(readBytes(file, from, to), 0, line - from, delimiter);
  return cut < 0 ? to : from + cut;
}

/**
 * The records between two rough cuts, and their offset. Neighbouring spans agree on the place between them: bytes
 * with no quote neither open nor close a quoted cell, and any others have their ends checked.
 * So do all unless `isHasty`, since a piece shorter than the longest cell could lie wholly within one.
 */
export function wholeRecords(
  file: TableFile,
  whole: Span,
  span: Span,
  delimiter: string,
  isHasty: boolean,
  scratch?: BufferPool,
): { start: number; bytes: Buffer } {
  const lines = span.map((cut) => (whole.includes(cut) ? cut : lineStart(file, cut, whole[1])));
  const bytes = readBytes(file, lines[0], lines[1], scratch);
  if (isHasty && !bytes.includes(QUOTE)) return { start: lines[0], bytes };
  const [start, end] = lines.map((line) => recordStart(file, whole, line, delimiter.charCodeAt(0)));
  return { start, bytes: readBytes(file, start, Math.max(start, end), scratch) };
}
