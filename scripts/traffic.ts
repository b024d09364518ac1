// What a Plan's accesses cost under the Debug panel's memory model, for the gallery's test and benchmark.
import type { Contents } from '../src/gpu/bound-plan.ts';
import { elementBytes, type Plan } from '../src/plan/plan.ts';
import type { Launch, Listener } from '../src/simulator/listener.ts';
import { simulate } from '../src/simulator/simulate.ts';
import { arraysOf } from '../src/threads/arrays.ts';
import { costsOf, MODEL } from '../src/threads/model.ts';
import { groupCountOf } from '../src/threads/runs.ts';
import type { Trace } from '../src/threads/trace.ts';
import type { Selection } from '../src/verify/select.ts';

const WIDE = { ROWS: 128, COLS: 128, TN: 8 };

/** By example, its variant for a GPU that is held to the model. Tiles are widened where a peer's are on some GPU. */
export const MODELLED: Record<string, Selection> = {
  attention: { variant: 'flash', set: { QUERIES: 128 } },
  conv2d: { variant: 'blocked' },
  histogram: { variant: 'copies' },
  'layer-norm': { variant: 'tree' },
  'linear-gelu': { variant: 'blocked', set: WIDE },
  matmul: { variant: 'blocked', set: WIDE },
  matvec: { variant: 'tree' },
  'matvec-q4': { variant: 'packed' },
  'prefix-sum': { variant: 'blocked' },
  softmax: { variant: 'kept' },
  sum: { variant: 'tree' },
  transpose: { variant: 'blocks' },
};

type Recording = Pick<Trace, 'accesses' | 'sites' | 'arrays' | 'groupSize'>;

/** One workgroup of one dispatch, with nothing run before it. */
async function record(plan: Plan, contents: Contents, dispatch: number, group: number): Promise<Recording> {
  let launch!: Launch;
  /** By phase and thread, each access's site and start. */
  const made: number[][][] = [];
  const listener: Listener = {
    startDispatch: (started) => void (launch = started),
    access: ({ id }, start, { lane, group }) => void ((made[group.phase] ??= [])[lane] ??= []).push(id, start),
  };
  const alone = { ...plan, dispatches: [plan.dispatches[dispatch]!] };
  await simulate(alone, contents, { listeners: [listener], only: () => [group], budget: { left: 2 ** 34 } });

  const count = made.flat().reduce((sum, pairs) => sum + pairs.length / 2, 0);
  const column = (): Int32Array => new Int32Array(count);
  const accesses = { thread: column(), phase: column(), site: column(), start: column() };
  let at = 0;
  made.forEach((threads, phase) =>
    threads.forEach((pairs, thread) => {
      for (let i = 0; i < pairs.length; i += 2, at++) {
        accesses.thread[at] = thread;
        accesses.phase[at] = phase;
        accesses.site[at] = pairs[i]!;
        accesses.start[at] = pairs[i + 1]!;
      }
    }),
  );
  return { ...arraysOf(launch), accesses, groupSize: launch.groupSize };
}

/** Up to `most` workgroups, spread by the golden ratio so that they fall in no one row or column of the launch. */
function sampleOf(count: number, most: number): number[] {
  if (count <= most) return [...Array(count).keys()];
  return Array.from({ length: most }, (_, i) => Math.floor(((0.5 + i * 0.618034) % 1) * count));
}

/** Contents in which every word is `word`. */
export function filledWith({ buffers }: Plan, word: number): Contents {
  const fill = (bytes: number): Uint8Array => new Uint8Array(new Uint32Array(bytes >> 2).fill(word).buffer);
  return buffers.map(({ tensor }) => tensor && fill(elementBytes(tensor)));
}

/** The bytes of all the sectors that its warps ask storage for, scaled up from `samples` workgroups of each dispatch. */
export async function bytesRead(plan: Plan, contents: Contents, samples: number): Promise<number> {
  let sectors = 0;
  for (const [index, dispatch] of plan.dispatches.entries()) {
    const groups = sampleOf(groupCountOf(dispatch), samples);
    for (const group of groups) {
      const recording = await record(plan, contents, index, group);
      for (const { site, units } of costsOf(recording)) {
        const { array, mode } = recording.sites[site]!;
        if (mode !== 'write' && recording.arrays[array]!.space === 'storage')
          sectors += (units * groupCountOf(dispatch)) / groups.length;
      }
    }
  }
  return sectors * MODEL.sectorBytes;
}

const startsAt = ({ accesses }: Recording, site: number): string =>
  accesses.start.filter((_, at) => accesses.site[at] === site).join();

/**
 * The accesses, as they are written, that take more sectors or passes than they need in `samples` workgroups of each
 * dispatch. One whose addresses change with the data is not at fault.
 */
export async function wastefulAccesses(plan: Plan, samples: number): Promise<string[]> {
  const zeros = filledWith(plan, 0);
  const found = new Set<string>();
  for (const [index, dispatch] of plan.dispatches.entries()) {
    for (const group of sampleOf(groupCountOf(dispatch), samples)) {
      const recording = await record(plan, zeros, index, group);
      const wasteful = new Set(costsOf(recording).flatMap(({ site, units, fewest }) => (units > fewest ? site : [])));
      if (wasteful.size === 0) continue;
      const other = await record(plan, filledWith(plan, 1), index, group);
      for (const site of wasteful)
        if (startsAt(recording, site) === startsAt(other, site)) found.add(recording.sites[site]!.text);
    }
  }
  return [...found];
}
