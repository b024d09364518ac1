// A verified Plan, ready to be timed again and again.
import { usesOf, type Plan } from '../plan/plan.ts';
import type { Clock } from './clock.ts';
import { compile } from './compile.ts';
import { Rig, strideOf, type Contents, type Pool } from './rig.ts';
import type { Contender } from './sampler.ts';

const MAX_BATCH = 2 ** 14;
/** For the copies of one Plan's written buffers. */
const MAX_COPY_BYTES = 2 ** 26;

export interface Entrant {
  /** It has at least one dispatch, and its guarded build has ended on `contents`. */
  plan: Plan;
  contents: Contents;
}

/**
 * A kernel that reads what it writes would see other data each time round, and might take another time or never end.
 * Each execution of a batch then gets a copy of its own, and the copies are restored before the clock starts.
 */
export async function contenderFor(pool: Pool, { plan, contents }: Entrant, clock: () => Clock): Promise<Contender> {
  const { device } = pool;
  const { programs } = await compile(device, plan);
  const uses = plan.buffers.map((_, index) => usesOf(plan, index));
  if (!uses.some(({ read, written }) => read && written)) {
    const rig = new Rig(pool, plan, programs, contents);
    return { maxBatch: MAX_BATCH, time: (batch) => clock().time((pass) => rig.encode(pass, batch)) };
  }

  const bytes = plan.buffers.reduce((sum, buffer, index) => sum + (uses[index]!.written ? strideOf(buffer) : 0), 0);
  const prepare = (copies: number): { copies: number; rig: Rig; originals: GPUBuffer[] } => {
    const rig = new Rig(pool, plan, programs, contents, { copies });
    const originals = [...rig.written.keys()].map((index) =>
      pool.filled(plan.buffers[index]!, contents[index]!, copies),
    );
    return { copies, rig, originals };
  };
  let ready = prepare(1);
  return {
    maxBatch: Math.max(1, Math.min(MAX_BATCH, Math.floor(MAX_COPY_BYTES / bytes))),
    async time(batch) {
      if (batch > ready.copies) {
        for (const buffer of [...ready.originals, ...ready.rig.written.values()]) buffer.destroy();
        ready = prepare(batch);
      }
      const encoder = device.gpu.createCommandEncoder();
      [...ready.rig.written.values()].forEach((buffer, i) => {
        encoder.copyBufferToBuffer(ready.originals[i]!, 0, buffer, 0, buffer.size);
      });
      device.gpu.queue.submit([encoder.finish()]);
      await device.gpu.queue.onSubmittedWorkDone();
      return clock().time((pass) => ready.rig.encode(pass, batch));
    },
  };
}
