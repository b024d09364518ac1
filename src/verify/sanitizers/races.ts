// Finds the races among the accesses of an execution, by WGSL's memory model: the first at each pair of lines.
import { withoutVia, type Diagnostic } from '../../base/diagnostic.ts';
import { getOrInsert } from '../../base/maps.ts';
import type { Launch, Listener, OnAccess, Workgroup } from '../../simulator/listener.ts';
import type { AccessSite } from '../../simulator/sites.ts';
import { texelShapeOf } from '../../tensor/texture.ts';
import { elementOf, scalarOf, strideOf, typeText, type Type } from '../../wgsl/sema/types.ts';
import { elementName } from '../compare.ts';
import { findingOf, labelOf, lineOf, placeOf, sentence, VERBS } from './findings.ts';
import { Clock, PAGE_CELLS, Shadow, type Watcher } from './shadow.ts';
import { threadText } from './threads.ts';

/** Cells that are followed, at 36 bytes each. */
const MAX_CELLS = 2 ** 22 + 2 ** 16;

/** Two accesses to one place that nothing orders. `ours` came later, `offset` bytes into its variable. */
export interface Conflict {
  launch: Launch;
  ours: AccessSite;
  theirs: AccessSite;
  offset: number;
  threads: [ours: number, theirs: number];
}

function hasHalves(type: Type): boolean {
  if (type.kind === 'struct') return type.members.some((member) => hasHalves(member.type));
  return type.kind === 'array' ? !!type.buffer || hasHalves(type.element) : scalarOf(type) === 'f16';
}

/** The bytes of a variable's smallest scalar. */
export const grainOf = (type: Type): number => (hasHalves(type) ? 2 : 4);

/** Such as `rows[2].cells[0]`: what an access touches, down to a whole vector. */
export function cellText({ variable, type: accessed }: AccessSite, offset: number): string {
  let { name: path, type } = variable;
  while (typeText(type) !== typeText(accessed)) {
    if (type.kind === 'struct') {
      const member = type.members.findLast((one) => one.offset <= offset)!;
      path += `.${member.name}`;
      offset -= member.offset;
      type = member.type;
    } else if (type.kind === 'array' || type.kind === 'matrix') {
      path += `[${Math.floor(offset / strideOf(type))}]`;
      offset %= strideOf(type);
      type = elementOf(type);
    } else break;
  }
  return path;
}

/** Such as `image[3, 5]`, outermost axis first as in its shape. Undefined for what is no texture. */
export function texelText(
  { plan, dispatch }: Launch,
  { variable, size }: AccessSite,
  offset: number,
): string | undefined {
  if (!variable.isTexture) return undefined;
  const { texture, shape } = plan.buffers[plan.dispatches[dispatch]!.bound[variable.binding]!.buffer]!.tensor!;
  return elementName(variable.name, offset / size, texelShapeOf(texture!, shape));
}

/** A sentence that names both accesses, to stand at `ours`, and the note that stands at `theirs`. */
export function conflictText({ launch, ours, theirs, offset, threads }: Conflict): {
  text: string;
  related: NonNullable<Diagnostic['related']>;
} {
  const [we, they] = threads.map((thread) => threadText(launch, thread)) as [string, string];
  const where = ours.span.file === theirs.span.file ? `line ${theirs.span.line}` : lineOf(theirs.span);
  const message = `${sentence(they)} ${VERBS[theirs.mode]} \`${theirs.text}\` here.`;
  return {
    text: `${sentence(we)} ${VERBS[ours.mode]} \`${texelText(launch, ours, offset) ?? cellText(ours, offset)}\` here, and ${they} ${VERBS[theirs.mode]} it at ${where}.`,
    related: [{ ...withoutVia(theirs.span), message }],
  };
}

export function inOneWorkgroup({ launch: { groupSize }, threads }: Conflict): boolean {
  return Math.floor(threads[0] / groupSize) === Math.floor(threads[1] / groupSize);
}

function remedy(conflict: Conflict): string {
  const { ours, theirs } = conflict;
  if (ours.mode === 'update' && theirs.mode === 'update' && placeOf(ours.span) === placeOf(theirs.span))
    return 'An update is a read and then a write, so one can be lost: use an atomic, such as `atomicAdd` on an `atomic<u32>` or `atomic<i32>`, or give each thread its own element.';
  if (ours.variable.isTexture)
    return inOneWorkgroup(conflict)
      ? 'No `textureBarrier()` comes between them: add one, or give each thread its own texel.'
      : 'No barrier orders two workgroups: give each its own texels, or use a second texture or step.';
  if (!inOneWorkgroup(conflict))
    return 'No barrier orders two workgroups: give each its own elements, or use atomics or a second step.';
  return ours.variable.space === 'workgroup'
    ? 'No `workgroupBarrier()` comes between them: add one, or give each thread its own element.'
    : 'No `storageBarrier()` comes between them, and `workgroupBarrier()` does not order storage: add one, or give each thread its own element.';
}

function raceOf(conflict: Conflict): Diagnostic {
  const { launch, ours, theirs, threads } = conflict;
  const { text, related } = conflictText(conflict);
  const partial = [ours, theirs].some(({ vector, mode }) => vector && mode !== 'read');
  const components = partial ? ' In WGSL, a write to one component of a vector may touch them all.' : '';
  return { ...findingOf('race', `${text}${components} ${remedy(conflict)}`, ours.span, launch, threads), related };
}

export class Races implements Listener, Watcher {
  /** By their pair of lines. */
  readonly conflicts = new Map<string, Conflict>();
  /** Some accesses were not followed. */
  exhausted = false;
  /** One for a storage variable, and else one for each slot. Old marks count for nothing, so later dispatches use the same. */
  private readonly shadows = new Map<string, Shadow[]>();
  /** By slot. */
  private readonly clocks: Record<'storage' | 'workgroup', Clock[]> = { storage: [], workgroup: [] };
  private cells = 0;
  private nextId = 1;

  // Of this dispatch.
  private launch!: Launch;
  private firstId = 1;
  /** The index of each workgroup, in the order that they started. */
  private started: number[] = [];
  private readonly reported = new Set<number>();

  /** Of the access that is being made. */
  private offset = 0;

  /** Atomics never race. With `atomic` it follows those alone, to find the pairs whose order is open. */
  constructor(private readonly atomic = false) {}

  get findings(): Diagnostic[] {
    return [...this.conflicts.values()].map(raceOf);
  }

  startDispatch(launch: Launch): void {
    this.launch = launch;
    this.firstId = this.nextId;
    this.started = [];
    this.reported.clear();
  }

  startWorkgroup({ slot, index }: Workgroup): void {
    const storage = (this.clocks.storage[slot] ??= new Clock());
    const workgroup = (this.clocks.workgroup[slot] ??= new Clock());
    storage.horizon = this.firstId;
    storage.first = workgroup.first = workgroup.horizon = this.nextId;
    storage.end = workgroup.end = this.nextId += this.launch.groupSize;
    this.started.push(index);
  }

  /** Null for a site that cannot race. */
  accessAt({ id, variable, atomic, mode, vector, size }: AccessSite): OnAccess | null {
    const { launch } = this;
    const { space, binding, start, type, isTexture } = variable;
    if (atomic !== this.atomic || labelOf(launch) === null) return null;
    const bound = launch.plan.shaders[launch.plan.dispatches[launch.dispatch]!.shader]!.bindings[binding];
    if (space !== 'workgroup' && !(bound?.kind === 'storage' && bound.writable)) return null;
    const shadows = getOrInsert(this.shadows, `${binding} ${start}`, () => []);
    const stored = space === 'storage';
    const clocks = stored ? this.clocks.storage : this.clocks.workgroup;
    const writes = mode !== 'read';
    // A write to one component of a vector may touch them all.
    const mask = -(vector?.align ?? 1);
    const shift = grainOf(type) === 2 ? 1 : 2;
    const cells = (vector?.size ?? size) >> shift;
    return (offset, { lane, group: { slot, epochs } }) => {
      const clock = clocks[slot]!;
      const shadow = (shadows[stored ? 0 : slot] ??= new Shadow(this));
      const first = (offset & mask) >>> shift;
      clock.epoch = isTexture ? epochs.texture : stored ? epochs.storage : epochs.workgroup;
      this.offset = offset;
      for (let cell = first; cell < first + cells; cell++) {
        if (writes) shadow.write(cell, clock, clock.first + lane, id);
        else shadow.read(cell, clock, clock.first + lane, id);
      }
    };
  }

  clash(access: number, id: number, site: number, ownId: number): void {
    const { launch, offset } = this;
    const { accesses } = launch.sites;
    const pair = access * accesses.length + site;
    if (this.reported.has(pair)) return;
    this.reported.add(pair);
    const ours = accesses[site]!;
    const theirs = accesses[access]!;
    const key = [lineOf(ours.span), lineOf(theirs.span)].sort().join('\0');
    if (this.conflicts.has(key)) return;
    this.conflicts.set(key, { launch, ours, theirs, offset, threads: [this.indexOf(ownId), this.indexOf(id)] });
  }

  grow(): boolean {
    this.exhausted ||= (this.cells += PAGE_CELLS) > MAX_CELLS;
    return !this.exhausted;
  }

  private indexOf(id: number): number {
    const { groupSize } = this.launch;
    const count = id - this.firstId;
    return this.started[Math.floor(count / groupSize)]! * groupSize + (count % groupSize);
  }
}
