// Finds the store that left a cell of an output as it is, under the conditions in which that cell is wrong.
import { formatNumber } from '../base/count.ts';
import { captureAsync, fail, failWith } from '../base/outcome.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import type { Plan } from '../plan/plan.ts';
import type { Listener } from '../simulator/listener.ts';
import { DTYPES, type Dtype } from '../tensor/dtype.ts';
import { addressOf } from '../tensor/layout.ts';
import { coordinatesOf } from '../tensor/shape.ts';
import { elementName, type Readback } from '../verify/compare.ts';
import { bufferLayoutOf, outputsOf, valuesOf, type PlannedOutput } from '../verify/outputs.ts';
import { readBack, type Standard } from '../verify/readback.ts';
import { matched } from '../verify/rows.ts';
import type { OutputCell } from './cell-name.ts';
import { groupCountOf, type Conditions, type Runs } from './runs.ts';
import type { Store } from './steps.ts';
import { Stores } from './stores.ts';

/** How many workgroups are tried, where a dispatch is too large to simulate whole. */
const MOST_GUESSES = 8;

export interface TracedCell extends OutputCell {
  /** Such as `c[2, 3]`. */
  name: string;
  dtype: Dtype;
  /** On the simulator. */
  got: number;
  want: number | null;
  wrong: boolean;
  /** Null where no thread writes it. */
  store: Store | null;
  /** Only the writer's workgroup was simulated, so another may write the cell too. */
  alone: boolean;
}

/** Each output as an execution left it, beside what it should be where that is known. */
function heldTo(standard: Standard, { runs, after }: Written): Readback[] {
  return matched(readBack(runs.plan, after, standard), standard.rules);
}

/** One execution, and who wrote what in it. */
interface Written {
  runs: Runs;
  after: Contents;
  stores: Stores;
}

const outputOf = (plan: Plan, { output }: OutputCell): PlannedOutput =>
  outputsOf(plan).find(({ name }) => name === output)!;

/** In the units in which its buffer is counted. */
function addressIn(plan: Plan, output: PlannedOutput, { index }: OutputCell): number {
  const layout = bufferLayoutOf(plan, output);
  return addressOf(layout, coordinatesOf(index, layout.shape));
}

function traced(written: Written, cell: OutputCell, standard: Standard, alone = false): TracedCell {
  const { runs, after, stores } = written;
  const output = outputOf(runs.plan, cell);
  const { dtype, shape, index } = output;
  const read = heldTo(standard, written).find(({ name }) => name === cell.output);
  const want = read?.want?.[cell.index] ?? null;
  const got = valuesOf(output, after)[cell.index]!;
  return {
    ...cell,
    name: elementName(cell.output, cell.index, shape),
    dtype,
    got,
    want,
    wrong: want !== null && !read!.tolerance!.allows(got, want),
    store: stores.at(index, addressIn(runs.plan, output, cell)),
    alone,
  };
}

async function execute(runs: Runs, contents: Contents): Promise<Written> {
  const stores = new Stores(runs.plan);
  return { runs, stores, after: await runs.before(runs.plan.dispatches.length, contents, { listeners: [stores] }) };
}

/** The cell, or with null any, that is furthest off of those that are wrong here. */
function spoiled(written: Written, cell: OutputCell | null, standard: Standard): OutputCell | null {
  let worst: OutputCell | null = null;
  let most = -1;
  for (const { name, got, want, tolerance } of heldTo(standard, written)) {
    if (!want || !tolerance || (cell && cell.output !== name)) continue;
    for (let index = cell?.index ?? 0; index < Math.min(cell ? cell.index + 1 : Infinity, got.length); index++) {
      if (tolerance.allows(got[index]!, want[index]!)) continue;
      const badness = tolerance.badness(got[index]!, want[index]!);
      if (badness <= most) continue;
      most = badness;
      worst = { output: name, index };
    }
  }
  return worst;
}

/** The workgroups that would write `offset` if each wrote what the first does, moved on by a stride along each axis. */
function guesses(offset: number, first: number[], strides: number[], workgroups: number[]): number[] {
  const axes = [0, 1, 2].filter((axis) => strides[axis]).sort((a, b) => Math.abs(strides[b]!) - Math.abs(strides[a]!));
  const found = new Set<number>();
  for (const start of first) {
    const ids = [0, 0, 0];
    let left = offset - start;
    for (const axis of axes) {
      ids[axis] = Math.max(0, Math.min(workgroups[axis]! - 1, Math.floor(left / strides[axis]!)));
      left -= ids[axis] * strides[axis]!;
    }
    if (left === 0) found.add(ids[0]! + workgroups[0]! * (ids[1]! + workgroups[1]! * ids[2]!));
  }
  return [...found].slice(0, MOST_GUESSES);
}

/** Simulates a few workgroups of the last dispatch that may write the cell, each alone, until one does. */
async function probe(runs: Runs, contents: Contents, cell: OutputCell, standard: Standard): Promise<TracedCell | null> {
  const { plan } = runs;
  const output = outputOf(plan, cell);
  const buffer = output.index;
  const { bytes } = DTYPES[plan.buffers[buffer]!.tensor!.dtype];
  const dispatch = plan.dispatches.findLastIndex(({ shader, bound }) =>
    plan.shaders[shader]!.bindings.some(
      (one, i) => one.kind === 'storage' && one.writable && bound[i]!.buffer === buffer,
    ),
  );
  if (dispatch < 0) return null;
  const before = await runs.before(dispatch, contents);
  const { workgroups, bound } = plan.dispatches[dispatch]!;

  async function offsetsOf(group: number): Promise<number[]> {
    const offsets = new Set<number>();
    const listener: Listener = {
      access({ mode, variable, size }, offset) {
        if (mode === 'read' || variable.space !== 'storage' || bound[variable.binding]!.buffer !== buffer) return;
        for (let at = offset; at < offset + size; at += bytes) offsets.add(at);
      },
    };
    await runs.only(dispatch, before, { listeners: [listener] }, [group]);
    return [...offsets];
  }

  const first = await offsetsOf(0);
  const strides: number[] = [];
  for (const [axis, next] of [1, workgroups[0], workgroups[0] * workgroups[1]].entries())
    strides.push(workgroups[axis]! > 1 ? ((await offsetsOf(next))[0] ?? NaN) - (first[0] ?? NaN) : 0);
  const offset = plan.buffers[buffer]!.head.length + bytes * addressIn(plan, output, cell);
  for (const group of guesses(offset, first, strides, workgroups)) {
    const stores = new Stores(runs.plan);
    const after = (await runs.only(dispatch, before, { listeners: [stores] }, [group]))!;
    const found = traced({ runs, after, stores }, cell, standard, groupCountOf(plan.dispatches[dispatch]!) > 1);
    if (found.store) return found;
  }
  return null;
}

export interface CellSearch {
  /** Those to try in turn. */
  conditions: Conditions[];
  /** Null for any cell that some of them make wrong, or else `fallback`. */
  cell: OutputCell | null;
  fallback: OutputCell;
  standard: Standard;
  prepare(conditions: Conditions): { runs: Runs; contents: Contents };
}

/** Under the first of the conditions, unless the cell is right there and wrong under a later one. */
export async function traceCell(search: CellSearch): Promise<{ cell: TracedCell; conditions: Conditions }> {
  const { cell, fallback, standard, prepare } = search;
  const [conditions = {}, ...others] = search.conditions;
  const { runs, contents } = prepare(conditions);
  const usual = await captureAsync(() => execute(runs, contents));
  if (!usual.ok) {
    if (usual.diagnostics[0]!.code !== 'not-simulated') failWith(usual.diagnostics);
    const probed = await probe(runs, contents, cell ?? fallback, standard);
    if (probed) return { cell: probed, conditions };
    const why = `None of the workgroups that were tried, up to ${formatNumber(MOST_GUESSES)}, writes this cell.`;
    fail('not-simulated', `${usual.diagnostics[0]!.message} ${why}`, runs.plan.span);
  }
  const asked = traced(usual.value, cell ?? spoiled(usual.value, null, standard) ?? fallback, standard);
  for (const other of asked.wrong || standard.expected.size === 0 ? [] : others) {
    const next = prepare(other);
    const written = await captureAsync(() => execute(next.runs, next.contents));
    const wrong = written.ok && spoiled(written.value, cell, standard);
    if (wrong) return { cell: traced(written.value, wrong, standard), conditions: other };
  }
  return { cell: asked, conditions };
}
