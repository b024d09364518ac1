// How an array, or the threads of a launch, lie on the screen: in rows and columns, by their logical shape.
import { counted } from '../../base/count.ts';
import { addressOf, denseLayout, extentOf, isDense } from '../../tensor/layout.ts';
import { coordinatesOf, elementCount } from '../../tensor/shape.ts';
import { addressesOf } from '../../tensor/strided.ts';
import { MODEL } from '../../threads/model.ts';
import type { Trace, TracedArray } from '../../threads/trace.ts';
import { rankOf, threadOf } from '../../verify/sanitizers/threads.ts';

/** Cells are numbered row by row. */
export interface Board {
  name: string;
  shape: number[];
  cells: number;
  columns: number;
  rows: number;
  /** Of a cell, in its array or among the threads. */
  addressAt(cell: number): number;
  /** The first cell at an address, or -1 in a gap. */
  cellAt(address: number): number;
  /** A heavier line parts cells of different zones: workgroups, or slices. */
  zoneAt(cell: number): number;
}

/** A line is wrapped at a warp, which is also a row of the banks. */
function frameOf(shape: number[], wrap = MODEL.warp): Pick<Board, 'shape' | 'cells' | 'columns' | 'rows'> {
  const cells = elementCount(shape);
  const columns = Math.max(1, shape.length > 1 ? shape.at(-1)! : Math.min(cells, wrap));
  return { shape, cells, columns, rows: Math.ceil(cells / columns) };
}

export function arrayBoard({ name, space, layout }: TracedArray, [width, height]: number[], wrap?: number): Board {
  const { shape } = layout;
  // A flat array in a 2-D workgroup is most often a tile, perhaps padded, with a row for each row of threads.
  const row = shape[0]! / height!;
  const tiled = space === 'workgroup' && height! > 1 && Number.isInteger(row) && row >= width! && row <= 2 * MODEL.warp;
  const slice = elementCount(shape.slice(-2));
  const dense = isDense(layout);
  let cellOf: Int32Array | undefined;
  return {
    name,
    ...frameOf(shape, tiled ? row : wrap),
    addressAt: (cell) => (dense ? cell : addressOf(layout, coordinatesOf(cell, shape))),
    cellAt(address) {
      if (dense) return address;
      if (!cellOf) {
        const addresses = addressesOf(layout);
        cellOf = new Int32Array(extentOf(layout)).fill(-1);
        for (let cell = addresses.length - 1; cell >= 0; cell--) cellOf[addresses[cell]!] = cell;
      }
      return cellOf[address]!;
    },
    zoneAt: (cell) => Math.floor(cell / slice),
  };
}

/** By global id, with x across; by local id where one workgroup was recorded. */
export function threadBoard({ launch: whole, groups, groupSize, excess }: Trace): Board {
  const launch = excess ? { ...whole, workgroups: [1, 1, 1] } : whole;
  const rank = rankOf(launch);
  const flipped = (ids: number[]): number[] => ids.slice(0, rank).reverse();
  const layout = denseLayout(flipped(launch.size.map((extent, axis) => extent * launch.workgroups[axis]!)));
  const cellAt = (thread: number): number => addressOf(layout, flipped(threadOf(launch, thread).global));
  const threads = new Uint32Array(groups.length * groupSize);
  threads.forEach((_, thread) => (threads[cellAt(thread)] = thread));
  return {
    name: 'Threads',
    ...frameOf(layout.shape),
    addressAt: (cell) => threads[cell]!,
    cellAt,
    zoneAt: (cell) => Math.floor(threads[cell]! / groupSize),
  };
}

export function rowLabel({ shape, columns }: Board, row: number): string {
  return shape.length > 1 ? coordinatesOf(row, shape.slice(0, -1)).join() : String(row * columns);
}

const subscripted = (name: string, parts: (string | number)[]): string =>
  `\`${name}${parts.length > 0 ? `[${parts.join(', ')}]` : ''}\``;

export function cellText({ name, shape }: Board, cell: number): string {
  return subscripted(name, coordinatesOf(cell, shape));
}

/** Past these, cells are only counted. */
const [MOST_LISTED, MOST_BOXED] = [3, 2 ** 14];

/** Such as `a[3, 0–31]` for a whole block, each cell where there are few, and otherwise their number. */
export function regionText(board: Board, addresses: number[]): string {
  const { name, shape } = board;
  const count = `${counted(addresses.length, 'cell')} of \`${name}\``;
  if (addresses.length > MOST_BOXED) return count;
  const cells = addresses.map(board.cellAt).sort((a, b) => a - b);
  if (cells[0]! < 0) return `${count}, ${cells.lastIndexOf(-1) + 1} in its gaps`;
  const points = cells.map((cell) => coordinatesOf(cell, shape));
  const box = shape.map((_, axis) => {
    const along = points.map((point) => point[axis]!);
    return [Math.min(...along), Math.max(...along)] as const;
  });
  if (elementCount(box.map(([low, high]) => high - low + 1)) === cells.length)
    return subscripted(
      name,
      box.map(([low, high]) => (low === high ? low : `${low}–${high}`)),
    );
  return cells.length <= MOST_LISTED ? cells.map((cell) => cellText(board, cell)).join(', ') : count;
}

/** Such as `10–15`, for indices that are in order. */
export function indicesText(indices: number[]): string {
  const isRun = indices.at(-1)! - indices[0]! === indices.length - 1;
  if (indices.length > 2 && isRun) return `${indices[0]}–${indices.at(-1)}`;
  return indices.length <= MOST_LISTED ? indices.join(', ') : `${indices[0]}, …, ${indices.at(-1)}`;
}
