// What the accesses would cost on a typical GPU. It is a model, and measures nothing.
// docs/reference/debug.md has its assumptions.
import { getOrInsert } from '../base/maps.ts';
import type { Trace, TracedSite } from './trace.ts';

export const MODEL = { warp: 32, sectorBytes: 32, banks: 32, bankBytes: 4 };

/** A request is one warp making one access. It takes `units`: sectors of storage, or passes over the banks. */
interface Cost {
  accesses: number;
  requests: number;
  units: number;
  /** What the same bytes would take, were they packed. */
  fewest: number;
  /** The largest ratio of the two in any request. */
  worst: number;
}

export type SiteCost = Cost & { site: number; phase: number };
export type LineCost = Cost & { site: TracedSite };

/** Where each thread's access starts, by the thread's place in its warp. */
type Request = Map<number, number>;
type Price = [units: number, fewest: number];

/** The blocks of `unit` bytes that the accesses reach, with repeats. */
function blocksOf(starts: Iterable<number>, size: number, unit: number): number[] {
  const blocks: number[] = [];
  for (const start of starts)
    for (let block = Math.floor(start / unit); block * unit < start + size; block++) blocks.push(block);
  return blocks;
}

function sectors(request: Request, { size }: TracedSite): Price {
  const distinct = new Set(request.values());
  const { sectorBytes } = MODEL;
  return [new Set(blocksOf(distinct, size, sectorBytes)).size, Math.ceil((distinct.size * size) / sectorBytes)];
}

/**
 * The banks serve a warp in parts, each of as many threads as have room in one pass: a half for 8 bytes each, and a
 * quarter for more. Threads of a part that want one word share a pass, but atomic updates of it must take turns.
 */
function passes(request: Request, { size, atomic, mode }: TracedSite): Price {
  const { warp, banks, bankBytes } = MODEL;
  const threads = size <= bankBytes ? warp : size <= 2 * bankBytes ? warp / 2 : warp / 4;
  const parts = new Map<number, number[]>();
  for (const [lane, start] of request) getOrInsert(parts, Math.floor(lane / threads), () => []).push(start);
  const price: Price = [0, 0];
  for (const starts of parts.values()) {
    const wanted = blocksOf(starts, size, bankBytes);
    const words = atomic && mode === 'update' ? wanted : [...new Set(wanted)];
    const queues = new Array<number>(banks).fill(0);
    for (const word of words) queues[word % banks]!++;
    price[0] += Math.max(...queues);
    price[1] += Math.ceil(words.length / banks);
  }
  return price;
}

function addTo<Key, Held extends Cost>(costs: Map<Key, Held>, key: Key, cost: Held): void {
  const held = costs.get(key);
  if (!held) return void costs.set(key, { ...cost });
  for (const field of ['accesses', 'requests', 'units', 'fewest'] as const) held[field] += cost[field];
  held.worst = Math.max(held.worst, cost.worst);
}

/** By site and phase. The nth time that each thread of a warp comes to a site in a phase, they make one request. */
export function costsOf({
  accesses,
  sites,
  arrays,
  groupSize,
}: Pick<Trace, 'accesses' | 'sites' | 'arrays' | 'groupSize'>): SiteCost[] {
  const costs = new Map<number, SiteCost>();
  const warpOf = (thread: number): number => thread - ((thread % groupSize) % MODEL.warp);
  for (let at = 0; at < accesses.site.length;) {
    const [warp, phase] = [warpOf(accesses.thread[at]!), accesses.phase[at]!];
    const met = new Map<number, { thread: number; times: number; requests: Request[] }>();
    for (; accesses.phase[at] === phase && warpOf(accesses.thread[at]!) === warp; at++) {
      const [site, thread] = [accesses.site[at]!, accesses.thread[at]!];
      const visits = met.get(site) ?? met.set(site, { thread, times: 0, requests: [] }).get(site)!;
      if (visits.thread !== thread) [visits.thread, visits.times] = [thread, 0];
      (visits.requests[visits.times++] ??= new Map()).set(thread - warp, accesses.start[at]!);
    }
    for (const [site, { requests }] of met) {
      // Each GPU tiles a texture in a way of its own.
      if (arrays[sites[site]!.array]!.isTexture) continue;
      const price = arrays[sites[site]!.array]!.space === 'storage' ? sectors : passes;
      for (const request of requests) {
        const [units, fewest] = price(request, sites[site]!);
        const cost = { site, phase, accesses: request.size, requests: 1, units, fewest, worst: units / fewest };
        addTo(costs, phase * sites.length + site, cost);
      }
    }
  }
  return [...costs.values()];
}

/** In one phase or all, in the order of the source. The copies of generic or unrolled code count together. */
export function linesOf({ sites }: Trace, costs: SiteCost[], phase: number | null): LineCost[] {
  const lines = new Map<string, LineCost>();
  for (const cost of costs) {
    if (phase !== null && cost.phase !== phase) continue;
    const site = sites[cost.site]!;
    addTo(lines, [site.span.file, site.span.line, site.span.column, site.array, site.mode].join(), { ...cost, site });
  }
  return [...lines.values()].sort(
    ({ site: { span: a } }, { site: { span: b } }) =>
      a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column,
  );
}
