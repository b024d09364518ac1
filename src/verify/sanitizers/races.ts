// Finds the races among the accesses of an execution, by WGSL's memory model: the first at each pair of lines.
import { withoutVia, type Diagnostic } from '../../base/diagnostic.ts';
import type { Launch, Listener, Thread, Workgroup } from '../../simulator/listener.ts';
import type { AccessSite } from '../../simulator/sites.ts';
import { elementOf, scalarOf, strideOf, typeText, type Type } from '../../wgsl/sema/types.ts';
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

/** How one site's accesses map to cells. */
interface Followed {
  /** Storage has one, and workgroup memory one for each slot. */
  shadows: (Shadow | undefined)[];
  stored: boolean;
  writes: boolean;
  /** Rounds an offset down to the start of its vector, since a write to one component may touch them all. */
  mask: number;
  /** A cell has `2 ** shift` bytes. */
  shift: number;
  cells: number;
}

function hasHalves(type: Type): boolean {
  if (type.kind === 'struct') return type.members.some((member) => hasHalves(member.type));
  return type.kind === 'array' ? hasHalves(type.element) : scalarOf(type) === 'f16';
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

/** A sentence that names both accesses, to stand at `ours`, and the note that stands at `theirs`. */
export function conflictText({ launch, ours, theirs, offset, threads }: Conflict): {
  text: string;
  related: NonNullable<Diagnostic['related']>;
} {
  const [we, they] = threads.map((thread) => threadText(launch, thread)) as [string, string];
  const where = ours.span.file === theirs.span.file ? `line ${theirs.span.line}` : lineOf(theirs.span);
  const message = `${sentence(they)} ${VERBS[theirs.mode]} \`${theirs.text}\` here.`;
  return {
    text: `${sentence(we)} ${VERBS[ours.mode]} \`${cellText(ours, offset)}\` here, and ${they} ${VERBS[theirs.mode]} it at ${where}.`,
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
  /** Old marks count for nothing, so later dispatches use the same pages. */
  private readonly shadows = new Map<string, Followed['shadows']>();
  /** By slot. */
  private readonly clocks: Record<'storage' | 'workgroup', Clock>[] = [];
  private cells = 0;
  private nextId = 1;

  // Of this dispatch.
  private launch!: Launch;
  private firstId = 1;
  /** The index of each workgroup, in the order that they started. */
  private started: number[] = [];
  private followed: (Followed | null)[] = [];
  private readonly reported = new Set<number>();

  // Of the access that is being made.
  private site = 0;
  private offset = 0;
  private id = 0;

  /** Atomics never race. With `atomic` it follows those alone, to find the pairs whose order is open. */
  constructor(private readonly atomic = false) {}

  get findings(): Diagnostic[] {
    return [...this.conflicts.values()].map(raceOf);
  }

  startDispatch(launch: Launch): void {
    this.launch = launch;
    this.firstId = this.nextId;
    this.started = [];
    this.followed = launch.sites.accesses.map((site) => this.follow(site));
    this.reported.clear();
  }

  startWorkgroup({ slot, index }: Workgroup): void {
    const { storage, workgroup } = (this.clocks[slot] ??= { storage: new Clock(), workgroup: new Clock() });
    storage.horizon = this.firstId;
    storage.first = workgroup.first = workgroup.horizon = this.nextId;
    storage.end = workgroup.end = this.nextId += this.launch.groupSize;
    this.started.push(index);
  }

  access(site: AccessSite, offset: number, { lane, group }: Thread): void {
    const followed = this.followed[site.id];
    if (!followed) return;
    const { shadows, stored, writes, mask, shift, cells } = followed;
    const clocks = this.clocks[group.slot]!;
    const clock = stored ? clocks.storage : clocks.workgroup;
    clock.epoch = stored ? group.epochs.storage : group.epochs.workgroup;
    const shadow = (shadows[stored ? 0 : group.slot] ??= new Shadow(this));
    const first = (offset & mask) >>> shift;
    const id = clock.first + lane;
    this.site = site.id;
    this.offset = offset;
    this.id = id;
    for (let cell = first; cell < first + cells; cell++) shadow.use(cell, clock, id, site.id, writes);
  }

  clash(access: number, id: number): void {
    const { launch, site, offset } = this;
    const { accesses } = launch.sites;
    const pair = access * accesses.length + site;
    if (this.reported.has(pair)) return;
    this.reported.add(pair);
    const ours = accesses[site]!;
    const theirs = accesses[access]!;
    const key = [lineOf(ours.span), lineOf(theirs.span)].sort().join('\0');
    if (this.conflicts.has(key)) return;
    this.conflicts.set(key, { launch, ours, theirs, offset, threads: [this.indexOf(this.id), this.indexOf(id)] });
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

  /** Null for a site that cannot race. */
  private follow({ variable, atomic, mode, vector, size }: AccessSite): Followed | null {
    const { launch } = this;
    const { space, binding, start, type } = variable;
    if (atomic !== this.atomic || labelOf(launch) === null) return null;
    const bound = launch.plan.shaders[launch.plan.dispatches[launch.dispatch]!.shader]!.bindings[binding];
    if (space !== 'workgroup' && !(bound?.kind === 'storage' && bound.writable)) return null;
    const key = `${binding} ${start}`;
    if (!this.shadows.has(key)) this.shadows.set(key, []);
    const grain = grainOf(type);
    return {
      shadows: this.shadows.get(key)!,
      stored: space === 'storage',
      writes: mode !== 'read',
      mask: -(vector?.align ?? 1),
      shift: Math.log2(grain),
      cells: (vector?.size ?? size) / grain,
    };
  }
}
