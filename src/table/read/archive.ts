/** Zip files: workbooks, NumPy's NPZ, and a zipped table. */
import { unzipSync } from "fflate";
import { InputError, listNames } from "../../numeric/errors.ts";
import { range } from "../../numeric/vector.ts";
import { joinParts, type Origin, withNames } from "../cells/data.ts";
import { type Grid, labelAt, namesOf, rowPlace } from "../cells/grid.ts";
import { checkSize, MOST_UNPACKED_BYTES } from "../cells/limits.ts";
import { madeUpNames } from "../cells/names.ts";
import { decodeNpy } from "./npy.ts";
import { damaged } from "./text.ts";

/** The unpacked size of each file, found without unpacking. */
export function listArchive(bytes: Uint8Array, name: string): Map<string, number> {
  const sizes = new Map<string, number>();
  let total = 0;
  unpack(bytes, name, (entry, size) => {
    if (!/\/$|^__MACOSX\//.test(entry)) sizes.set(entry, size);
    total += size;
    return false;
  });
  checkSize(`${name}, once unpacked,`, total, MOST_UNPACKED_BYTES);
  return sizes;
}

export function unpack(
  bytes: Uint8Array,
  name: string,
  wanted: (entry: string, size: number) => boolean = () => true,
): Record<string, Uint8Array> {
  try {
    return unzipSync(bytes, { filter: (file) => wanted(file.name, file.originalSize) });
  } catch (error) {
    throw damaged(name, "a zip file", error);
  }
}

/** Arrays named x and y are inputs and responses. Otherwise all arrays stand side by side. */
export function decodeNpz(bytes: Uint8Array, origin: Origin): Grid {
  const { name } = origin;
  const arrays = Object.entries(unpack(bytes, name)).map(([entry, array]) => {
    const key = entry.replace(/\.npy$/, "");
    return { key, grid: () => decodeNpy(array, { ...origin, name: `${name} (array ${key})` }) };
  });
  const find = (wanted: string): Grid | undefined => arrays.find(({ key }) => key.toLowerCase() === wanted)?.grid();
  const x = find("x");
  if (x && (x.columns.length > 1 || arrays.length === 1)) {
    const [y, header] = [find("y"), find("columns")];
    const inputs = header
      ? withNames(
          x,
          range(header.rows).map((i) => labelAt(header.columns[0], i) ?? ""),
        )
      : x;
    if (y) return joinParts(name, inputs, y, find("weights"), find("counts"));
    if (arrays.length === (header ? 2 : 1)) return inputs;
  }
  const grids = arrays.map(({ grid }) => grid());
  if (grids.length === 1) return grids[0];
  const [{ rows }] = grids;
  if (grids.some((grid) => grid.rows !== rows)) {
    const keys = listNames(arrays.map(({ key }) => key));
    throw new InputError(`${name} holds arrays of different lengths (${keys}); name the inputs x and the response y`);
  }
  const names = grids.flatMap((grid, k) => {
    if (grid.named) return namesOf(grid);
    return grid.columns.length === 1 ? arrays[k].key : madeUpNames(grid.columns.length, `${arrays[k].key}_`);
  });
  return withNames(
    { ...grids[0], name, columns: grids.flatMap(({ columns }) => columns), place: rowPlace(name) },
    names,
  );
}
