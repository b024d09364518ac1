// A verified Plan, ready to be timed again and again.
import { BoundPlan, Pool, type Contents } from '../gpu/bound-plan.ts';
import { BoundTexture } from '../gpu/bound-textures.ts';
import { compile } from '../gpu/compile.ts';
import type { Device } from '../gpu/device.ts';
import { guessNsOf } from '../gpu/limits.ts';
import { copyTexels } from '../gpu/texels.ts';
import { usesOf, type Plan, type PlanBuffer } from '../plan/plan.ts';
import type { Benchmark } from './clock.ts';
import { rotating, rotationFor, sliceBytesOf, Slices, type BoundCopies, type Cursor, type Rotation } from './copies.ts';
import type { Caches } from './statistics.ts';

/** Each copy of a texture is an object of its own, so it counts as at least this. */
const LEAST_TEXTURE_BYTES = 2 ** 16;

const copyBytesOf = (planned: PlanBuffer): number =>
  Math.max(sliceBytesOf(planned.bytes), planned.tensor!.texture ? LEAST_TEXTURE_BYTES : 0);

export interface Runnable {
  /** It has at least one dispatch, and its guarded build has ended on `contents`. */
  plan: Plan;
  contents: Contents;
  /** By default warm. */
  caches?: Caches;
}

/**
 * The buffers that one execution leaves changed for the next to read. For warm caches no other is copied: a copy is
 * colder, and would make its variant look slower than one that needs none.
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

/** Outputs too: one that is written again and again never leaves the cache. */
function operandsIn(plan: Plan): number[] {
  return plan.buffers.flatMap(({ tensor }, index) => {
    const { read, written } = usesOf(plan, index);
    const isOperand = tensor && (tensor.output !== null || (tensor.input !== null && tensor.copyOf === null));
    return isOperand && !tensor.texture && (read || written) ? index : [];
  });
}

function slicesOf(pool: Pool, planned: PlanBuffer, elements: Uint8Array | null, copies: number): Slices {
  const original = elements || planned.head.length > 0 ? pool.filled(planned, elements) : null;
  return pool.own(new Slices(pool.device.gpu, original, planned.bytes, copies));
}

/** The copies that give cold caches. They are large, and are as they started after each pass, so a pool's Plans share them. */
class SharedSlices {
  readonly cursor: Cursor = { at: 0 };
  private readonly made: { kind: string; elements: Uint8Array | null; slices: Slices }[] = [];

  constructor(private readonly pool: Pool) {}

  /** `taken` are those that the Plan has for its other buffers. */
  for({ plan, contents }: Runnable, index: number, copies: number, taken: Slices[]): Slices {
    const planned = plan.buffers[index]!;
    const { read } = usesOf(plan, index);
    const elements = read ? contents[index]! : null;
    // What is never read, or is a dense copy, need not be restored, and so may not stand in for what is.
    const kind = String([read, planned.tensor!.copyOf !== null, planned.bytes, planned.head]);
    const known = this.made.find(
      (one) =>
        one.kind === kind && one.elements === elements && one.slices.copies >= copies && !taken.includes(one.slices),
    );
    if (known) return known.slices;
    const slices = slicesOf(this.pool, planned, elements, copies);
    this.made.push({ kind, elements, slices });
    return slices;
  }
}

const sharedByPool = new WeakMap<Pool, SharedSlices>();

export function rotationOf({ plan, caches = 'warm' }: Omit<Runnable, 'contents'>, { gpu }: Device): Rotation {
  const carried = carriedIn(plan);
  const bytesOf = (indices: number[]): number => indices.reduce((sum, i) => sum + copyBytesOf(plan.buffers[i]!), 0);
  const bytes = bytesOf([...new Set([...carried, ...operandsIn(plan)])]);
  const footprint = { dispatches: plan.dispatches.length, bytes, carriedBytes: bytesOf(carried) };
  const readsTexture = plan.buffers.some(({ tensor }) => tensor?.input && tensor.texture);
  return rotationFor(readsTexture ? 'warm' : caches, footprint, gpu.limits);
}

/** It allocates nothing until it is timed. */
export async function benchmarkFor(pool: Pool, runnable: Runnable): Promise<Benchmark> {
  const { plan, contents } = runnable;
  const { device } = pool;
  const { programs } = await compile(device, plan);
  if (!sharedByPool.has(pool)) sharedByPool.set(pool, new SharedSlices(pool));
  const shared = sharedByPool.get(pool)!;

  const carried = carriedIn(plan);
  const all = [...new Set([...carried, ...operandsIn(plan)])];
  const isTexture = (index: number): boolean => Boolean(plan.buffers[index]!.tensor?.texture);
  const rotation = rotationOf(runnable, device);
  const isCold = rotation.caches === 'cold';

  const bind = (copies: number): BoundCopies => {
    // Warm copies give way to more of them, and what else is bound stays.
    const own = pool.own(new Pool(device));
    const slices = new Map<number, Slices>();
    for (const index of isCold && copies > 1 ? all : carried) {
      if (isTexture(index)) continue;
      if (isCold) slices.set(index, shared.for(runnable, index, copies, [...slices.values()]));
      else slices.set(index, slicesOf(own, plan.buffers[index]!, contents[index]!, copies));
    }
    const copiedTextures = carried.filter(isTexture);
    const originals = copiedTextures.map((i) => own.own(new BoundTexture(device.gpu, plan, i, contents[i]!)));
    const bound = new BoundPlan(own, plan, programs, contents, { copies, slices, copiedTextures, inputs: pool });
    return {
      encode: (pass, first, executions, range) => bound.encode(pass, executions, range, first),
      restore(encoder, first, count) {
        for (const index of carried) slices.get(index)?.restore(encoder, first, count);
        copiedTextures.forEach((index, i) => {
          for (const copy of bound.textures.get(index)!.copies.slice(first, first + count))
            copyTexels(encoder, originals[i]!.copies[0]!, copy);
        });
      },
      destroy: () => own.destroy(),
    };
  };
  return {
    dispatches: plan.dispatches.length,
    divisible: true,
    guessNs: guessNsOf(plan, device.details.software),
    ...rotating(rotation, bind, shared.cursor),
  };
}
