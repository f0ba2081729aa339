/** Places at which a text file can be cut between records. */
import { rowTooLong } from "../formats/csv-dialect.ts";
import { MEGABYTE, MOST_ROW_BYTES } from "../limits.ts";
import { Scratch } from "../scratch.ts";
import { breathe, readBytes, type TableFile } from "./bytes.ts";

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
  [start, end]: readonly [number, number],
  delimiter: string | undefined,
  diagnose: (from: number, to: number) => unknown,
  signal?: AbortSignal,
): Promise<number[]> {
  const scratch = new Scratch();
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
    if (round % 32 === 0) await breathe(signal);
  }
  return end > start ? [...cuts, end] : cuts;
}
