// What the visitor points at, and what the trace has to say of it.
import { counted, formatNumber } from '../../base/count.ts';
import type { Span } from '../../base/diagnostic.ts';
import { footprintOf, strayCountsOf, type Footprint, type Mark } from '../../threads/marks.ts';
import { provenanceOf } from '../../threads/provenance.ts';
import type { ThreadAim } from '../../threads/steps.ts';
import { addressesAt, type Trace } from '../../threads/trace.ts';
import { sentence, VERBS } from '../../verify/sanitizers/findings.ts';
import { idText, threadText, unravel } from '../../verify/sanitizers/threads.ts';
import { cellText, indicesText, regionText, type Board } from './board.ts';

/** How many threads a cell of the threads' board stands for. */
export type Scope = 'thread' | 'workgroup' | 'all';

/** `board` is an index into the arrays, or just past them for the threads. */
export interface Spot {
  board: number;
  cell: number;
  /** The workgroup that was in question before, whose memory it is if it is workgroup memory. */
  group: number;
}

export interface Answer {
  footprint: Footprint;
  /** The threads that it is about, from the first up to the second. */
  threads: [number, number] | null;
  /** The workgroup that it is about, and whether there are others too. */
  group: number;
  several: boolean;
  headline: string;
  at: Span | null;
  rows: { mark: Mark | 'outside'; label: string; text: string }[];
  /** Where the debugger takes it up. */
  aim: ThreadAim | null;
}

/** The first cell of a buffer that is written, or else the first thread. */
export function firstSpot(trace: Trace, boards: Board[]): Spot {
  const { accesses, sites, arrays } = trace;
  const write = accesses.site.findIndex(
    (id) => sites[id]!.mode !== 'read' && arrays[sites[id]!.array]!.space === 'storage',
  );
  const board = write < 0 ? arrays.length : sites[accesses.site[write]!]!.array;
  const cell = write < 0 ? 0 : boards[board]!.cellAt(addressesAt(trace, write)[0]);
  return cell >= 0 && cell < boards[board]!.cells
    ? { board, cell, group: 0 }
    : { board: arrays.length, cell: 0, group: 0 };
}

export function groupText({ launch, firstGroup }: Trace, group: number): string {
  return `workgroup ${idText(launch, unravel(firstGroup + group, launch.workgroups))}`;
}

const nameOf = ({ launch, firstGroup, groupSize }: Trace, thread: number): string =>
  threadText(launch, firstGroup * groupSize + thread);

/** The thread that is recorded as `thread`, at its start. */
export function aimAt({ dispatch, firstGroup, groupSize }: Trace, thread: number): ThreadAim {
  return { dispatch, thread: firstGroup * groupSize + thread };
}

function aimAtWrite(trace: Trace, write: number): ThreadAim {
  const { accesses, sites, groups, groupSize } = trace;
  const thread = accesses.thread[write]!;
  let index = 0;
  for (let at = groups[Math.floor(thread / groupSize)]!.from; at < write; at++)
    if (accesses.thread[at] === thread && sites[accesses.site[at]!]!.mode !== 'read') index++;
  return { ...aimAt(trace, thread), moment: { kind: 'write', index } };
}

/** Every answer has this row, or none does. */
function strayRows(trace: Trace, { strays }: Footprint): Answer['rows'] {
  if (trace.strays.site.length === 0) return [];
  const parts = strayCountsOf(trace, strays).map(
    ({ site, indices }) => `${VERBS[site.mode]} \`${site.text}\` at ${indicesText(indices)}`,
  );
  return [{ mark: 'outside', label: 'Out of bounds', text: parts.join('; ') || 'nothing' }];
}

function rowOf(boards: Board[], footprint: Footprint, mark: Mark, label: string): Answer['rows'][number] {
  const parts = footprint.arrays.flatMap(({ of }, i) => (of[mark].length > 0 ? regionText(boards[i]!, of[mark]) : []));
  return { mark, label, text: parts.join('; ') || (footprint.strays.length > 0 ? 'nothing in bounds' : 'nothing') };
}

function ofThreads(trace: Trace, boards: Board[], thread: number, scope: Scope, phase: number | null): Answer {
  const { groupSize, groups } = trace;
  const group = Math.floor(thread / groupSize);
  const count = { thread: 1, workgroup: groupSize, all: groups.length * groupSize }[scope];
  const first = thread - (thread % count);
  const footprint = footprintOf(trace, first, first + count, phase);
  const who = count > groupSize ? counted(groups.length, 'workgroup') : groupText(trace, group);
  return {
    footprint,
    threads: [first, first + count],
    group,
    several: count > groupSize,
    headline: sentence(count === 1 ? nameOf(trace, thread) : `${who}, ${counted(count, 'thread')}`),
    at: null,
    rows: [
      rowOf(boards, footprint, 'write', 'Writes'),
      rowOf(boards, footprint, 'read', 'Reads'),
      ...strayRows(trace, footprint),
    ],
    aim: aimAt(trace, thread),
  };
}

function ofCell(trace: Trace, boards: Board[], { board, cell, group }: Spot, phase: number | null): Answer {
  const { accesses, sites, arrays, groupSize } = trace;
  const { writes, footprint } = provenanceOf(
    trace,
    { array: board, address: boards[board]!.addressAt(cell), group },
    phase,
  );
  const who = (threads: number[]): string =>
    threads.length === 1
      ? nameOf(trace, threads[0]!)
      : threads.length
        ? counted(threads.length, 'thread')
        : 'no thread';
  const { write: writers, read: readers } = footprint.threads.of;
  const groups = new Set(writers.map((thread) => Math.floor(thread / groupSize)));
  const own = arrays[board]!.space === 'workgroup';
  const name = `${cellText(boards[board]!, cell)}${own && trace.groups.length > 1 ? ` of ${groupText(trace, group)}` : ''}`;
  const among = trace.excess && !own ? ` of ${groupText(trace, 0)}` : '';
  const base = { footprint, group: [...groups][0] ?? group, several: groups.size > 1 };
  const last = writes.at(-1);
  if (last === undefined) {
    const headline = `${name} is written by no thread${among}${own && phase !== null ? ' in this phase' : ''}`;
    return {
      ...base,
      threads: null,
      headline,
      at: null,
      rows: [{ mark: 'read', label: 'Read by', text: who(readers) }],
      aim: readers.length > 0 ? aimAt(trace, readers[0]!) : null,
    };
  }
  const when = trace.phases > 1 && writes.length === 1 ? ` in phase ${formatNumber(accesses.phase[last]! + 1)}` : '';
  return {
    ...base,
    threads: writers.length === 1 ? [writers[0]!, writers[0]! + 1] : null,
    headline: `${name} is written${when} at`,
    at: sites[accesses.site[last]!]!.span,
    rows: [
      { mark: 'write', label: 'Written by', text: who(writers) },
      rowOf(boards, footprint, 'read', 'Read directly'),
      ...(arrays.some(({ space }) => space === 'workgroup')
        ? [rowOf(boards, footprint, 'through', 'Through workgroup memory')]
        : []),
      ...strayRows(trace, footprint),
    ],
    aim: aimAtWrite(trace, last),
  };
}

export function answerTo(trace: Trace, boards: Board[], spot: Spot, scope: Scope, phase: number | null): Answer {
  if (spot.board < trace.arrays.length) return ofCell(trace, boards, spot, phase);
  return ofThreads(trace, boards, boards[spot.board]!.addressAt(spot.cell), scope, phase);
}
