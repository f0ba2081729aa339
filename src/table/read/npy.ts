/** NumPy's NPY format: arrays of one or two dimensions, and structured arrays. Pickles are never run. */
import { InputError } from "../../numeric/errors.ts";
import { gridOfCells, gridOfFlat, type Origin } from "../cells/data.ts";
import { columnsDown, type Grid, namesOf, quoted } from "../cells/grid.ts";
import { checkShape } from "../cells/limits.ts";
import { decodeText } from "./text.ts";

interface Field {
  /** NumPy's letter and count, such as f8 or U12. */
  readonly type: string;
  readonly littleEndian: boolean;
  readonly bytes: number;
}

export interface NpyLayout {
  readonly rows: number;
  /** One for each column. */
  readonly fields: readonly Field[];
  readonly names: readonly string[] | null;
  readonly columnMajor: boolean;
  readonly rowBytes: number;
  /** Where the values start. */
  readonly start: number;
}

type Reader = (view: DataView, at: number, littleEndian: boolean, bytes: number) => unknown;

function halfPrecision(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const special = fraction ? Number.NaN : Number.POSITIVE_INFINITY;
  const size = exponent === 31 ? special : exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  return bits >> 15 ? -size : size;
}

const READERS: Record<string, Reader> = {
  f8: (view, at, little) => view.getFloat64(at, little),
  f4: (view, at, little) => view.getFloat32(at, little),
  f2: (view, at, little) => halfPrecision(view.getUint16(at, little)),
  i8: (view, at, little) => Number(view.getBigInt64(at, little)),
  i4: (view, at, little) => view.getInt32(at, little),
  i2: (view, at, little) => view.getInt16(at, little),
  i1: (view, at) => view.getInt8(at),
  u8: (view, at, little) => Number(view.getBigUint64(at, little)),
  u4: (view, at, little) => view.getUint32(at, little),
  u2: (view, at, little) => view.getUint16(at, little),
  u1: (view, at) => view.getUint8(at),
  b1: (view, at) => view.getUint8(at) !== 0,
  U: (view, at, little, bytes) => {
    let text = "";
    for (let k = at; k < at + bytes && view.getUint32(k) !== 0; k += 4) {
      text += String.fromCodePoint(Math.min(0x10ffff, view.getUint32(k, little)));
    }
    return text;
  },
  S: (view, at, _, bytes) => {
    const text = new Uint8Array(view.buffer, view.byteOffset + at, bytes);
    return decodeText(text.subarray(0, text.includes(0) ? text.indexOf(0) : bytes), "a text in the array");
  },
};

/** The types that can be viewed as they lie. */
const ARRAYS: Record<string, new (buffer: ArrayBuffer, offset: number, length: number) => ArrayLike<unknown>> = {
  f8: Float64Array,
  f4: Float32Array,
  i4: Int32Array,
  i2: Int16Array,
  i1: Int8Array,
  u4: Uint32Array,
  u2: Uint16Array,
  u1: Uint8Array,
};

function fieldOf(description: string, name: string): Field {
  const [, order, letter, count] = /^([<>|=])([a-zA-Z])([1-9]\d{0,5})$/.exec(description) ?? [];
  const type = letter === "U" || letter === "S" ? letter : `${letter}${count}`;
  if (!Object.hasOwn(READERS, type)) {
    const held = description === "|O" ? "Python objects" : `values of type ${quoted(description)}`;
    throw new InputError(`${name} holds ${held}; save numbers or text, as with array.astype(float)`);
  }
  return { type, littleEndian: order !== ">", bytes: Number(count) * (letter === "U" ? 4 : 1) };
}

/** `head` is the start of a file of `size` bytes. */
export function npyLayout(head: Uint8Array, size: number, name: string): NpyLayout {
  const broken = (): InputError => new InputError(`${name} has a damaged or truncated NPY header`);
  if (head.length < 12) throw broken();
  const view = new DataView(head.buffer, head.byteOffset);
  const [from, length] = head[6] === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  const start = from + length;
  if (start > head.length) throw broken();
  const header = new TextDecoder(head[6] === 3 ? "utf-8" : "latin1").decode(head.subarray(from, start));
  const shape = /'shape': ?\(([\dL, ]*)\)/.exec(header)?.[1];
  const order = /'fortran_order': ?(True|False)/.exec(header)?.[1];
  const [, plain, list] = /^\{[^[]*?'descr': ?(?:'([^']*)'|\[(.*)\])/s.exec(header) ?? [];
  if (shape === undefined || !order || (plain ?? list) === undefined) throw broken();
  const sizes = (shape.match(/\d+/g) ?? []).map(Number);
  if (sizes.length < 1 || sizes.length > (list ? 1 : 2)) {
    throw new InputError(`${name} has shape (${shape.slice(0, 60)}); a table needs rows and columns`);
  }
  const [rows, width = 1] = sizes;
  checkShape(name, 0, width);
  const member = /\((?:'([^']*)'|"([^"]*)"), '([^']*)'\)(?:, )?/gy;
  if (list?.replace(member, "")) throw new InputError(`${name} has nested fields; save a flat structured array`);
  const members = [...(list ?? "").matchAll(member)];
  const fields: Field[] =
    plain === undefined ? members.map((match) => fieldOf(match[3], name)) : Array(width).fill(fieldOf(plain, name));
  if (fields.length === 0) throw new InputError(`${name} has no columns`);
  const rowBytes = fields.reduce((total, { bytes }) => total + bytes, 0);
  if (start + rows * rowBytes > size) {
    throw new InputError(`${name} is truncated: it has ${size} bytes, and its shape needs ${start + rows * rowBytes}`);
  }
  const names = list ? members.map((match) => match[1] ?? match[2]) : null;
  return { rows, fields, names, columnMajor: order === "True" && !list, rowBytes, start };
}

/** `values` holds `rows` rows, in the layout's order. */
export function npyGrid(values: Uint8Array, layout: NpyLayout, rows: number, origin: Origin): Grid {
  const { fields, names, columnMajor, rowBytes } = layout;
  const [{ type, littleEndian, bytes }] = fields;
  if (!names && littleEndian && Object.hasOwn(ARRAYS, type)) {
    const { buffer, byteOffset } = values.byteOffset % bytes === 0 ? values : new Uint8Array(values);
    const grid = gridOfFlat(
      origin,
      new ARRAYS[type](buffer as ArrayBuffer, byteOffset, rows * fields.length),
      fields.length,
    );
    return columnMajor && rows > 0
      ? { ...grid, columns: columnsDown(namesOf(grid), grid.columns[0].data, rows) }
      : grid;
  }
  const view = new DataView(values.buffer, values.byteOffset, values.length);
  const readers = fields.map((field) => READERS[field.type]);
  const offsets = [0];
  for (const field of fields) offsets.push(offsets[offsets.length - 1] + field.bytes * (columnMajor ? rows : 1));
  const step = columnMajor ? bytes : rowBytes;
  return gridOfCells(origin, names ?? fields.length, rows, (i, j) =>
    readers[j](view, offsets[j] + i * step, fields[j].littleEndian, fields[j].bytes),
  );
}

export function decodeNpy(bytes: Uint8Array, origin: Origin): Grid {
  const layout = npyLayout(bytes, bytes.length, origin.name);
  return npyGrid(bytes.subarray(layout.start), layout, layout.rows, origin);
}
