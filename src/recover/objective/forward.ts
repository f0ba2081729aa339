/** A network's values, slopes and residuals, a tile at a time. */
import { type Workspace, withWorkspace } from "../../kernel/workspace.ts";
import { hasLinear, type Network, pack, widthOf } from "./network.ts";
import { type Rows, TILE, type Tile } from "./rows.ts";

/** Single precision is twice as fast, and leaves residuals wrong by about 1e-7. */
export type Precision = "single" | "double";

/** Arrays in the workspace, with TILE observations to a row. */
export interface Layer {
  /** The tile: its rows of doubles, or its columns of floats, by the precision. */
  readonly x: number;
  /** Each neuron's value, times the root of the weight. */
  readonly values: Float64Array;
  readonly slopes: Float64Array;
  readonly residuals: Float64Array;
}

/** `prepare` may take `extra` doubles of the workspace, and returns what to do with each tile. */
export function forEachTile(
  rows: Rows,
  network: Network,
  precision: Precision,
  extra: number,
  prepare: (space: Workspace, layer: Layer) => (tile: Tile, index: number) => void,
): void {
  const { cols } = rows;
  const width = widthOf(network);
  const linear = hasLinear(network);
  const sums = width + Number(linear);
  const packed = pack(network);
  withWorkspace(extra + 2 * packed.length + TILE * (cols + 2 * width + 4), (space) => {
    const { kernel } = space;
    const parameters = space.copy(packed).byteOffset;
    const narrowed = space.floats(sums * cols);
    narrowed.set(packed.subarray(0, sums * cols));
    // The affine term follows the neurons, as one more value whose output is 1 or the intercept.
    const outputs = space.copy([...network.outputs, linear ? 1 : network.affine[0]]).byteOffset;
    const x = precision === "single" ? space.floats(TILE * cols) : space.uninitialised(TILE * cols);
    const values = space.uninitialised(TILE * (width + 1));
    const slopes = space.uninitialised(TILE * width);
    const residuals = space.uninitialised(TILE);
    const factors = space.uninitialised(TILE);
    const at = values.byteOffset;
    const visit = prepare(space, { x: x.byteOffset, values, slopes, residuals });
    rows.tiles.forEach((tile, index) => {
      const scaleValues = (by: Float64Array): void => {
        factors.set(by);
        kernel.scaleColumns64(at, at, factors.byteOffset, width, TILE);
      };
      values.fill(0);
      if (precision === "single") {
        x.set(tile.columns);
        kernel.addProduct32(at, TILE, narrowed.byteOffset, cols, 1, x.byteOffset, TILE, sums, TILE, cols, 1, false);
      } else {
        x.set(tile.x.data);
        kernel.addDots64(at, TILE, parameters, cols, x.byteOffset, cols, sums, tile.x.rows, cols, 1, false);
      }
      if (tile.inverseRoots) scaleValues(tile.inverseRoots);
      network.activation.fill(kernel, values, values, slopes, width * TILE);
      if (tile.inverseRoots || tile.x.rows < TILE) scaleValues(tile.roots);
      if (!linear) values.set(tile.roots, width * TILE);
      residuals.set(tile.y);
      kernel.subtractCombination64(residuals.byteOffset, at, outputs, width + 1, TILE);
      visit(tile, index);
    });
  });
}

/** In the order of the rows, each times the root of its weight, and padded with zeros to whole tiles. */
export function residualsOf(rows: Rows, network: Network, precision: Precision): Float64Array {
  const all = new Float64Array(rows.tiles.length * TILE);
  forEachTile(rows, network, precision, 0, (_, layer) => (_tile, index) => all.set(layer.residuals, index * TILE));
  return all;
}

/** The cheaper precision that resolves a mean squared error of this size. */
export function precisionFor(mse: number): Precision {
  return mse < 1e-8 ? "double" : "single";
}
