// How far a simulation reaches into each operand, in bounds or not.
import { getOrInsert } from '../../base/maps.ts';
import type { Launch, Listener, OnAccess, Thread } from '../../simulator/listener.ts';
import type { AccessSite, Stray } from '../../simulator/sites.ts';
import { strideOf } from '../../wgsl/sema/types.ts';

/** So many threads show a race, if the kernel has one. */
const ENOUGH_THREADS = 8;

/** The least and the greatest index of an element. */
export type Reach = [least: number, most: number];

export function operandAt({ plan, dispatch }: Launch, { variable }: AccessSite): string {
  return plan.buffers[plan.dispatches[dispatch]!.bound[variable.binding]!.buffer]!.tensor!.name;
}

function arrayAt(launch: Launch, site: AccessSite): { name: string; head: number; stride: number } | undefined {
  const { plan, dispatch } = launch;
  const binding = plan.shaders[plan.dispatches[dispatch]!.shader]!.bindings[site.variable.binding];
  if (site.variable.isTexture || binding?.kind !== 'storage' || binding.elements.kind !== 'array') return undefined;
  return { name: operandAt(launch, site), head: binding.head.size, stride: strideOf(binding.elements) };
}

/** The index of the element or the texel that lies `offset` bytes into an operand. Undefined where it is no array. */
export function elementAt(launch: Launch, site: AccessSite, offset: number): number | undefined {
  const array = site.variable.isTexture ? { head: 0, stride: site.size } : arrayAt(launch, site);
  return array && Math.floor((offset - array.head) / array.stride);
}

export class Reaches implements Listener {
  /** By the operand's name, for those that are runtime arrays. */
  readonly reaches = new Map<string, Reach>();
  /** The operands whose end was passed, and how many elements each would need along x, y and z. */
  readonly needs = new Map<string, number[]>();
  /** Whether some access is out of the bounds of workgroup memory. */
  pastWorkgroup = false;
  /** The length of the shortest array of a fixed size whose end was passed. */
  shortest = Infinity;
  /** Whether some index into an operand has gone below 0, which no more room would help. */
  belowZero = false;
  /** The accesses that ran, by their places. */
  readonly sites = new Set<string>();
  /** Some of the threads that touched an operand. */
  readonly threads = new Set<number>();
  /** By the texture's name, where it was stored to. One execution cannot tell a narrow texel from its poison. */
  readonly texels = new Map<string, Set<number>>();
  private launch!: Launch;

  startDispatch(launch: Launch): void {
    this.launch = launch;
  }

  accessAt(site: AccessSite): OnAccess | null {
    const array = arrayAt(this.launch, site);
    const stores = site.variable.isTexture && site.mode === 'write';
    const texels = stores ? getOrInsert(this.texels, operandAt(this.launch, site), () => new Set()) : undefined;
    let ran = false;
    return (offset, thread) => {
      if (!ran) this.sites.add(`${site.span.file}:${site.span.line}:${site.span.column}`);
      ran = true;
      texels?.add(offset);
      if (site.variable.space === 'storage') this.count(thread);
      if (array && offset >= array.head) this.extend(array.name, Math.floor((offset - array.head) / array.stride));
    };
  }

  outside(site: AccessSite, { type, index, axis }: Stray, thread: Thread): void {
    const isBeyond = index >= 0 && index < 2 ** 31;
    if (site.variable.isTexture && isBeyond && axis !== 'level')
      this.need(operandAt(this.launch, site), axis === 'x' ? 0 : axis === 'y' ? 1 : 2, index);
    this.pastWorkgroup ||= site.variable.space === 'workgroup';
    if (isBeyond && type?.kind === 'array' && type.count !== null) this.shortest = Math.min(this.shortest, type.count);
    const array = arrayAt(this.launch, site);
    if (!array || type?.kind !== 'array' || type.count !== null) return;
    this.count(thread);
    this.belowZero ||= !isBeyond;
    if (!isBeyond) return;
    this.extend(array.name, index);
    this.need(array.name, 0, index);
  }

  private need(name: string, axis: number, index: number): void {
    const needs = getOrInsert(this.needs, name, () => [0, 0, 0]);
    needs[axis] = Math.max(needs[axis]!, index + 1);
  }

  private count({ index }: Thread): void {
    if (this.threads.size < ENOUGH_THREADS) this.threads.add(index);
  }

  private extend(name: string, index: number): void {
    const reach = getOrInsert(this.reaches, name, (): Reach => [index, index]);
    if (index < reach[0]) reach[0] = index;
    if (index > reach[1]) reach[1] = index;
  }
}
