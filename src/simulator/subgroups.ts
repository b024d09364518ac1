// Subgroup operations. Threads that have parted in control flow meet again as early as they can: of those in a
// subgroup that wait at an operation, the ones that are furthest behind in the program do theirs together, first.
import type { Scalar } from '../wgsl/sema/types.ts';
import { LIBRARY } from './library.ts';
import type { Machine } from './machine.ts';
import type { Collective } from './program.ts';
import type { RunningThread } from './threads.ts';

type Combine = (a: number, b: number, scalar: Scalar) => number;

const NARROW: Partial<Record<Scalar, (value: number) => number>> = {
  f32: Math.fround,
  f16: LIBRARY.f16round,
  i32: (value) => value | 0,
};

const COMBINES: Record<string, Combine> = {
  Add: (a, b) => a + b,
  Mul: (a, b, scalar) => (scalar === 'i32' || scalar === 'u32' ? Math.imul(a, b) : a * b),
  Min: LIBRARY.min,
  Max: LIBRARY.max,
  And: (a, b) => a & b,
  Or: (a, b) => a | b,
  Xor: (a, b) => a ^ b,
  All: (a, b) => a & b,
  Any: (a, b) => a | b,
};

/** Whose value a thread gets, from its own lane, the second argument, and the first lane that is active. */
const SOURCES: Record<string, (lane: number, given: number, first: number) => number> = {
  subgroupBroadcast: (_, given) => given,
  subgroupBroadcastFirst: (_, __, first) => first,
  subgroupShuffle: (_, given) => given,
  subgroupShuffleDown: (lane, delta) => lane + delta,
  subgroupShuffleUp: (lane, delta) => lane - delta,
  subgroupShuffleXor: (lane, mask) => lane ^ mask,
  quadBroadcast: (lane, given) => (lane & ~3) + given,
  quadSwapX: (lane) => lane ^ 1,
  quadSwapY: (lane) => lane ^ 2,
  quadSwapDiagonal: (lane) => lane ^ 3,
};

const INACTIVE = 'It asks for the value of a thread that is not active in its subgroup, and WGSL does not define that.';

export const isCollective = (name: string): boolean => /^(subgroup|quad)[A-Z]/.test(name);

function comparePaths(a: RunningThread, b: RunningThread): number {
  for (let i = 0; i < a.pathLength && i < b.pathLength; i++)
    if (a.path[i] !== b.path[i]) return a.path[i]! - b.path[i]!;
  return 0;
}

function reduce({ site, scalar, width }: Collective, active: RunningThread[], machine: Machine): void {
  const [, scan, operation] = /^subgroup(Exclusive|Inclusive)?(\w+)$/.exec(site.name)!;
  const combine = COMBINES[operation!]!;
  const narrow = NARROW[scalar] ?? ((value: number): number => value >>> 0);
  for (let i = 0; i < width; i++) {
    let sum = operation === 'Mul' ? 1 : 0;
    active.forEach(({ operands }, at) => {
      const before = sum;
      sum = at === 0 ? operands[i]! : narrow(combine(sum, operands[i]!, scalar));
      operands[i] = scan === 'Exclusive' ? before : sum;
    });
    if (!scan) for (const { operands } of active) operands[i] = sum;
  }
  joinTags(active, machine);
}

function joinTags(active: RunningThread[], machine: Machine): void {
  const tag = active.reduce((sum, thread) => machine.join(sum, thread.tag), 0);
  for (const thread of active) thread.tag = tag;
}

function ballot(active: RunningThread[], machine: Machine): void {
  const words = [0, 0, 0, 0];
  for (const { lane, operands } of active) {
    const bit = lane % machine.subgroupSize;
    words[bit >> 5]! |= operands[0]! << bit;
  }
  for (const { operands } of active) operands.splice(0, 4, ...words);
  joinTags(active, machine);
}

/** From a thread that is not active, a kind GPU gives the caller its own value. */
function permute({ site, width }: Collective, active: RunningThread[], machine: Machine): void {
  const size = machine.subgroupSize;
  const given = new Map(active.map(({ lane, operands, tag }) => [lane % size, { values: [...operands], tag }]));
  for (const thread of active) {
    const from = given.get(SOURCES[site.name]!(thread.lane % size, thread.source, active[0]!.lane % size));
    const args = from ? [] : [thread.operands[0]!, ...(site.name.startsWith('quadSwap') ? [] : [thread.source])];
    const open = from ? undefined : machine.tellUndefined(site, args, INACTIVE, thread);
    for (let i = 0; i < width; i++) thread.operands[i] = from?.values[i] ?? open ?? thread.operands[i]!;
    thread.tag = from?.tag ?? thread.tag;
  }
}

/** Does the next operation of a subgroup none of whose threads can go on, and gives those that now can. */
export function rendezvous(subgroup: RunningThread[], machine: Machine): RunningThread[] {
  const waiting = subgroup.filter(({ state }) => state === 'collective');
  if (waiting.length === 0) return waiting;
  const behind = waiting.reduce((least, thread) => (comparePaths(thread, least) < 0 ? thread : least));
  const active = waiting.filter((thread) => comparePaths(thread, behind) === 0);
  const collective = machine.tables.collectives[behind.collective]!;
  const { name } = collective.site;
  if (name === 'subgroupElect') active.forEach(({ operands }, at) => (operands[0] = Number(at === 0)));
  else if (name === 'subgroupBallot') ballot(active, machine);
  else if (Object.hasOwn(SOURCES, name)) permute(collective, active, machine);
  else reduce(collective, active, machine);
  return active;
}
