// A verified Plan, ready to be timed again and again.
import { BoundPlan, strideOf, type Contents, type Pool } from '../gpu/bound-plan.ts';
import { BoundTexture } from '../gpu/bound-textures.ts';
import { compile } from '../gpu/compile.ts';
import { copyTexels } from '../gpu/texels.ts';
import { stretchesOf, usesOf, type Plan, type PlanBuffer } from '../plan/plan.ts';
import type { Clock } from './clock.ts';
import type { Benchmark } from './sampler.ts';

/** In one batch. */
const MAX_DISPATCHES = 2 ** 14;
/** For the copies of one Plan's buffers. */
const MAX_COPY_BYTES = 2 ** 26;
/** Each copy of a texture is an object of its own, so it counts as at least this. */
const LEAST_TEXTURE_BYTES = 2 ** 16;

const copyBytesOf = (planned: PlanBuffer): number =>
  Math.max(strideOf(planned), planned.tensor!.texture ? LEAST_TEXTURE_BYTES : 0);

export interface Runnable {
  /** It has at least one dispatch, and its guarded build has ended on `contents`. */
  plan: Plan;
  contents: Contents;
}

export interface PlanBenchmark extends Benchmark {
  /** The time of each of the Plan's parts over `batch` executions; null if a reading cannot be true. */
  split(batch: number): Promise<number[] | null>;
}

/**
 * The buffers that one execution leaves changed for the next to read. No other is copied: a copy is cold in the cache,
 * and would make its variant look slower than one that needs none.
 */
function carriedIn(plan: Plan): number[] {
  return plan.buffers.flatMap(({ tensor }, index) => {
    const { read, writers, store } = usesOf(plan, index);
    // An input that is only declared `read_write` has been verified to stay as it is.
    if (!tensor || !read || (tensor.kept && !store)) return [];
    // A dense copy that nothing else writes comes out the same each time.
    return writers > Number(tensor.copyOf !== null) ? index : [];
  });
}

/**
 * A kernel that reads what it writes would see other data each time round, and might take another time or never end.
 * Each execution of a batch then gets a copy of its own, and the copies are restored before the clock starts.
 */
function restorer(
  pool: Pool,
  { plan, contents }: Runnable,
  all: number[],
  build: (copies: number) => BoundPlan,
): (batch: number) => Promise<BoundPlan> {
  const { gpu } = pool.device;
  const copied = all.filter((index) => !plan.buffers[index]!.tensor!.texture);
  const textures = all.flatMap((index) =>
    copied.includes(index) ? [] : { index, original: pool.own(new BoundTexture(gpu, plan, index, contents[index]!)) },
  );
  const prepare = (copies: number): { copies: number; boundPlan: BoundPlan; originals: GPUBuffer[] } => {
    const boundPlan = build(copies);
    const originals = copied.map((index) => pool.filled(plan.buffers[index]!, contents[index]!, copies));
    return { copies, boundPlan, originals };
  };
  let ready = prepare(1);
  return async (batch) => {
    if (batch > ready.copies) {
      for (const buffer of [...ready.originals, ...ready.boundPlan.written.values()]) buffer.destroy();
      for (const texture of ready.boundPlan.textures.values()) texture.destroy();
      ready = prepare(batch);
    }
    const encoder = gpu.createCommandEncoder();
    ready.originals.forEach((original, i) => {
      encoder.copyBufferToBuffer(original, 0, ready.boundPlan.written.get(copied[i]!)!, 0, original.size);
    });
    for (const { index, original } of textures)
      for (const copy of ready.boundPlan.textures.get(index)!.copies) copyTexels(encoder, original.copies[0]!, copy);
    gpu.queue.submit([encoder.finish()]);
    await gpu.queue.onSubmittedWorkDone();
    return ready.boundPlan;
  };
}

export async function benchmarkFor(pool: Pool, runnable: Runnable, clock: Clock): Promise<PlanBenchmark> {
  const { plan, contents } = runnable;
  const { programs } = await compile(pool.device, plan);
  const copied = carriedIn(plan);
  const build = (copies: number): BoundPlan => new BoundPlan(pool, plan, programs, contents, { copies, copied });
  const steady = copied.length > 0 ? null : build(1);
  const boundPlanFor = steady ? (): BoundPlan => steady : restorer(pool, runnable, copied, build);
  const bytes = copied.reduce((sum, index) => sum + copyBytesOf(plan.buffers[index]!), 0);
  const most = Math.min(MAX_DISPATCHES / plan.dispatches.length, MAX_COPY_BYTES / bytes);
  return {
    maxBatch: Math.max(1, Math.floor(most)),
    async time(batch) {
      const boundPlan = await boundPlanFor(batch);
      return clock.time((pass) => boundPlan.encode(pass, batch));
    },
    // The whole Plan runs, in order, so each part meets the data that it would.
    async split(batch) {
      const boundPlan = await boundPlanFor(batch);
      const times = plan.parts.map(() => 0);
      for (const stretch of stretchesOf(plan)) {
        const ns = await clock.time((pass) => boundPlan.encode(pass, batch, stretch));
        if (ns === null) return null;
        times[stretch.part]! += ns;
      }
      return times;
    },
  };
}
