// What goes beside the boards.
import { counted } from '../../base/count.ts';
import { groupBy } from '../../base/maps.ts';
import { isDense } from '../../tensor/layout.ts';
import { formatShape } from '../../tensor/shape.ts';
import type { Tally } from '../../threads/marks.ts';
import type { Trace } from '../../threads/trace.ts';
import { rankOf } from '../../verify/sanitizers/threads.ts';
import { groupText, type Answer } from './question.ts';

/** For each array, and then for the threads. */
export function notesOf(trace: Trace, { group, several }: Pick<Answer, 'group' | 'several'>): string[] {
  const { arrays, launch, groups, excess } = trace;
  const notes = arrays.map(({ space, role, layout }) => {
    const shape = formatShape(layout.shape);
    if (space === 'workgroup') return `${shape}, ${several ? 'workgroups overlaid' : groupText(trace, group)}`;
    return `${shape}, ${role}${isDense(layout) ? '' : `, strides [${layout.strides.join(', ')}]`}`;
  });
  const size = formatShape(launch.size.slice(0, rankOf(launch)));
  return [...notes, excess ? `${size} of ${groupText(trace, 0)}` : `${counted(groups.length, 'workgroup')} of ${size}`];
}

/** The longest that each note gets as the pointer moves, one to a line. */
export function longestNotesOf(trace: Trace): string[] {
  const [last, overlaid] = [false, true].map((several) => notesOf(trace, { group: trace.groups.length - 1, several }));
  return last!.map((note, i) => `${note}\n${overlaid![i]}`);
}

/** Each thread's accesses, as a share of the busiest's. */
export function loadOf({ groups, groupSize }: Trace, tallies: Tally[]): Float32Array {
  const load = new Float32Array(groups.length * groupSize).map((_, thread) =>
    tallies.reduce((sum, { read, write }) => sum + read[thread]! + write[thread]!, 0),
  );
  const most = load.reduce((a, b) => Math.max(a, b), 1);
  return load.map((count) => count / most);
}

/** Indices into the trace's `strays`, of those in one phase or in all. */
export function straysIn({ strays }: Trace, phase: number | null): number[] {
  return [...strays.phase.keys()].filter((at) => phase === null || strays.phase[at] === phase);
}

/** By array, the indices of some of the trace's `strays`: each once, in order. */
export function indicesOutside({ strays }: Trace, among: number[]): Map<number, number[]> {
  const byArray = groupBy(among, (at) => strays.sites[strays.site[at]!]!.array);
  const indicesOf = (some: number[]): number[] =>
    [...new Set(some.map((at) => strays.index[at]!))].sort((a, b) => a - b);
  return new Map([...byArray].map(([array, some]) => [array, indicesOf(some)]));
}
