// What a Plan's time is split into: the planned variant's own steps, and the dense copies.
import { leafStepsOf, type CallStep, type EntryStep, type Step } from '../contract/steps.ts';
import type { Instance, Repeat } from '../runtime/program.ts';
import { stretchesOf, type Plan } from './plan.ts';

/** Each stretch of one part is timed by itself. Past this many, steps that take turns are timed together. */
const MAX_STRETCHES = 128;

export function labelOf(step: EntryStep | CallStep): string {
  if (step.kind === 'call') return step.kernel.name + (step.variant ? `/${step.variant.name}` : '');
  return step.file.path + (step.entry === null ? '' : `::${step.entry}`);
}

export class Parts {
  private readonly indices = new Map<Step | string, number>();

  /** The loop that the planner is in. */
  loop: Repeat | null = null;
  private readonly runs: [part: number, loop: Repeat | null][] = [];

  constructor(private readonly plan: Plan) {}

  /** Counts one more run of a step. */
  enter(step: EntryStep | CallStep): number {
    return this.count(step, labelOf(step), false);
  }

  copyOf(input: string): number {
    return this.count(input, `dense copy of ${input}`, true);
  }

  /** `steps` are the planned variant's. */
  finish(steps: Step[], { iterations }: Instance): void {
    const { parts, dispatches } = this.plan;
    for (const [part, loop] of this.runs) parts[part]!.runs += loop ? (iterations.get(loop) ?? 0) : 1;
    if (stretchesOf(this.plan).length <= MAX_STRETCHES) return;
    const joined = new Map<number, number>();
    for (const step of steps) {
      const own = leafStepsOf([step]).flatMap((leaf) => this.indices.get(leaf) ?? []);
      if (own.length < 2) continue;
      const label = own.map((index) => parts[index]!.label).join(' + ');
      parts[own[0]!] = { label, runs: Math.min(...own.map((index) => parts[index]!.runs)), contiguize: false };
      for (const index of own) joined.set(index, own[0]!);
    }
    for (const dispatch of dispatches) dispatch.part = joined.get(dispatch.part) ?? dispatch.part;
  }

  private count(key: Step | string, label: string, contiguize: boolean): number {
    if (!this.indices.has(key)) this.indices.set(key, this.plan.parts.push({ label, runs: 0, contiguize }) - 1);
    const index = this.indices.get(key)!;
    this.runs.push([index, this.loop]);
    return index;
  }
}
