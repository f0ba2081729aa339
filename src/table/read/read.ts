/** From the bytes of a file in any format to a table. A format's library loads only when it is needed. */
import { InputError, listNames } from "../../numeric/errors.ts";
import { checkOptions } from "../../options/check.ts";
import { type Origin, Table } from "../cells/data.ts";
import type { Grid } from "../cells/grid.ts";
import { checkSize, MOST_DOCUMENT_BYTES, MOST_UNPACKED_BYTES } from "../cells/limits.ts";
import { type FormatOptions, READ_OPTIONS, type ReadOptions } from "../cells/options.ts";
import { decodeCsv } from "./csv.ts";
import { decodeJson } from "./json.ts";
import { decodeNpy } from "./npy.ts";
import { damaged } from "./text.ts";

export type Format = "gzip" | "zip" | "parquet" | "npy" | "json" | "csv";

const SIGNATURES: readonly (readonly [string, Format])[] = [
  ["\x1f\x8b", "gzip"],
  ["PK\x03\x04", "zip"],
  ["PAR1\x15", "parquet"],
  ["\x93NUMPY", "npy"],
];

const UNREAD: readonly (readonly [string, string])[] = [
  ["\xd0\xcf\x11\xe0", "an old or password-protected Excel file"],

  ["ARROW1", "an Arrow file"],
  ["\x89HDF", "an HDF5 file"],
  ["MATLAB ", "a MATLAB file"],
  ["\x28\xb5\x2f\xfd", "compressed with zstd"],
  ["\xfd7zXZ", "compressed with xz"],
];

/** The first bytes decide, since names mislead and standard input has none. */
export function formatOf(head: Uint8Array, name: string): Format {
  const start = String.fromCharCode(...head.subarray(0, 256));
  const unread = UNREAD.find(([signature]) => start.startsWith(signature));
  if (unread) throw new InputError(`${name} is ${unread[1]}; save it as CSV, xlsx or Parquet`);
  if (start.startsWith("```"))
    throw new InputError(`${name} starts with a Markdown code fence; remove the lines of backticks`);
  const isJson = /^(?:\xef\xbb\xbf)?\s*(?:\{\s*["}]|\[\s*(?:[[\]{"]|[-\d][-+.\deE]*\s*,))/.test(start);
  return (
    SIGNATURES.find(([signature]) => start.startsWith(signature))?.[1] ??
    (isJson || (/\.(?:jsonl?|ndjson)$/i.test(name) && start !== "") ? "json" : "csv")
  );
}

async function gunzip(bytes: Uint8Array, name: string): Promise<Uint8Array> {
  const reader = new Blob([bytes as BlobPart]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks: BlobPart[] = [];
  try {
    for (let size = 0, next = await reader.read(); !next.done; next = await reader.read()) {
      size += next.value.length;
      checkSize(`${name}, once unpacked,`, size, MOST_UNPACKED_BYTES);
      chunks.push(next.value);
    }
  } catch (error) {
    throw damaged(name, "gzip", error);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

type Request = Origin & FormatOptions;

async function decodeArchive(bytes: Uint8Array, request: Request): Promise<Grid> {
  const { name } = request;
  const { decodeNpz, listArchive, unpack } = await import("./archive.ts");
  const sizes = listArchive(bytes, name);
  const entries = [...sizes.keys()];
  if (sizes.has("xl/workbook.xml")) {
    checkSize(
      `${name}, once unpacked,`,
      [...sizes.values()].reduce((a, b) => a + b),
      MOST_DOCUMENT_BYTES,
    );
    return (await import("./xlsx.ts")).decodeXlsx(bytes, request);
  }
  if (entries.length > 0 && entries.every((entry) => entry.endsWith(".npy"))) return decodeNpz(bytes, request);
  if (entries.length === 1) return decodeGrid(unpack(bytes, name, (entry) => sizes.has(entry))[entries[0]], request, 1);
  throw new InputError(
    `${name} is a zip file but no xlsx workbook (it holds ${listNames(entries, 3)}); save the table as CSV or xlsx`,
  );
}

/** `depth` counts the layers of compression that were taken off. */
export async function decodeGrid(bytes: Uint8Array, request: Request, depth = 0): Promise<Grid> {
  const format = formatOf(bytes, request.name);
  if (depth > 0 && (format === "gzip" || format === "zip")) {
    throw new InputError(`${request.name} is compressed twice; unpack it first`);
  }
  if (format === "gzip") return decodeGrid(await gunzip(bytes, request.name), request, 1);
  if (format === "zip") return decodeArchive(bytes, request);
  if (format === "parquet") return (await import("./parquet.ts")).decodeParquet(bytes, request);
  return { npy: decodeNpy, json: decodeJson, csv: decodeCsv }[format](bytes, request);
}

/** Decodes CSV or other delimited text, JSON, JSON Lines, xlsx, Parquet, NPY or NPZ, gzipped or not. */
export async function readTable(contents: Uint8Array | ArrayBuffer | string, given: ReadOptions = {}): Promise<Table> {
  const options = checkOptions("readTable", READ_OPTIONS, given);
  const text = typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
  const bytes = text instanceof ArrayBuffer ? new Uint8Array(text) : text;
  if (!(bytes instanceof Uint8Array)) throw new InputError("readTable takes a file's contents, as bytes or text");
  return new Table(await decodeGrid(bytes, { ...options, name: options.name ?? "the table" }));
}
