// A verified Plan, ready to be timed again and again.
import { stretchesOf, usesOf, type Plan } from '../plan/plan.ts';
import type { Clock } from './clock.ts';
import { compile } from './compile.ts';
import { Rig, strideOf, type Contents, type Pool } from './rig.ts';
import type { Contender } from './sampler.ts';

/** In one batch. */
const MAX_DISPATCHES = 2 ** 14;
/** For the copies of one Plan's written buffers. */
const MAX_COPY_BYTES = 2 ** 26;

export interface Entrant {
  /** It has at least one dispatch, and its guarded build has ended on `contents`. */
  plan: Plan;
  contents: Contents;
}

export interface PlanContender extends Contender {
  /** The time of each of the Plan's parts over `batch` executions; null if a reading cannot be true. */
  split(batch: number): Promise<number[] | null>;
}

/**
 * A kernel that reads what it writes would see other data each time round, and might take another time or never end.
 * Each execution of a batch then gets a copy of its own, and the copies are restored before the clock starts.
 */
function restorer(
  pool: Pool,
  { plan, contents }: Entrant,
  build: (copies: number) => Rig,
): (batch: number) => Promise<Rig> {
  const { gpu } = pool.device;
  const prepare = (copies: number): { copies: number; rig: Rig; originals: GPUBuffer[] } => {
    const rig = build(copies);
    const originals = [...rig.written.keys()].map((index) =>
      pool.filled(plan.buffers[index]!, contents[index]!, copies),
    );
    return { copies, rig, originals };
  };
  let ready = prepare(1);
  return async (batch) => {
    if (batch > ready.copies) {
      for (const buffer of [...ready.originals, ...ready.rig.written.values()]) buffer.destroy();
      ready = prepare(batch);
    }
    const encoder = gpu.createCommandEncoder();
    [...ready.rig.written.values()].forEach((buffer, i) => {
      encoder.copyBufferToBuffer(ready.originals[i]!, 0, buffer, 0, buffer.size);
    });
    gpu.queue.submit([encoder.finish()]);
    await gpu.queue.onSubmittedWorkDone();
    return ready.rig;
  };
}

export async function contenderFor(pool: Pool, entrant: Entrant, clock: () => Clock): Promise<PlanContender> {
  const { plan, contents } = entrant;
  const { programs } = await compile(pool.device, plan);
  const uses = plan.buffers.map((_, index) => usesOf(plan, index));
  // A dense copy that nothing else writes comes out the same each time.
  const restores = uses.some(
    ({ read, writers }, i) => read && writers > Number(plan.buffers[i]!.tensor?.copyOf != null),
  );
  const build = (copies: number): Rig => new Rig(pool, plan, programs, contents, { copies });
  const steady = restores ? null : build(1);
  const rigFor = steady ? (): Rig => steady : restorer(pool, entrant, build);
  const bytes = plan.buffers.reduce((sum, buffer, index) => sum + (uses[index]!.written ? strideOf(buffer) : 0), 0);
  const most = Math.min(MAX_DISPATCHES / plan.dispatches.length, restores ? MAX_COPY_BYTES / bytes : Infinity);
  return {
    maxBatch: Math.max(1, Math.floor(most)),
    async time(batch) {
      const rig = await rigFor(batch);
      return clock().time((pass) => rig.encode(pass, batch));
    },
    // The whole Plan runs, in order, so each part meets the data that it would.
    async split(batch) {
      const rig = await rigFor(batch);
      const times = plan.parts.map(() => 0);
      for (const stretch of stretchesOf(plan)) {
        const ns = await clock().time((pass) => rig.encode(pass, batch, stretch));
        if (ns === null) return null;
        times[stretch.part]! += ns;
      }
      return times;
    },
  };
}
