// What a variant runs, in order.
import type { Span } from '../base/diagnostic.ts';
import type { FileRef } from '../base/project.ts';
import type { Sampling } from '../runtime/textures.ts';
import type { Define } from '../wgsl/preprocess/settings.ts';
import type { Expr } from './expr.ts';

export type Step = EntryStep | CallStep | GroupStep;

/** A name as the contract writes it. */
export interface WrittenName {
  name: string;
  span: Span;
}

interface Repeatable {
  /** Null runs it once, and leaves `iteration` as it is. Each of `swaps` names two buffers. */
  repeat: { iterations: Expr; swaps: [WrittenName, WrittenName][] } | null;
}

/** A buffer is an expression that is just its name; a vector is a list. `span` is the key's. */
type Bind = Map<string, { value: Expr | Expr[]; span: Span }>;

/** What is left out takes its default. `span` is the key's. */
export type WrittenSampler = Partial<Sampling> & { span: Span };

export interface EntryStep extends Repeatable {
  kind: 'entry';
  file: FileRef;
  /** The function after `::`. */
  entry: string | null;
  /** Null for a thread for each element of the first output. */
  launch: { unit: 'threads' | 'workgroups'; counts: Expr[]; span: Span } | null;
  /** Its own, over those of its groups, its variant and its section. */
  defines: ReadonlyMap<string, Define>;
  /** The buffer that holds the counts of workgroups. `launch` is then null. */
  indirect?: WrittenName;
  /** By WGSL name. */
  bind: Bind;
  /** The mappings in `bind`, where it has any. */
  samplers?: Map<string, WrittenSampler>;
}

export interface CallStep extends Repeatable {
  kind: 'call';
  kernel: WrittenName;
  variant: WrittenName | null;
  /** By the name of the callee's operand, param or dim. */
  bind: Bind;
}

interface GroupStep extends Repeatable {
  kind: 'group';
  steps: Step[];
}

/** The steps that are no group, in the order written. */
export function leafStepsOf(steps: Step[]): (EntryStep | CallStep)[] {
  return steps.flatMap((step) => (step.kind === 'group' ? leafStepsOf(step.steps) : step));
}

export const entryStepsOf = (steps: Step[]): EntryStep[] => leafStepsOf(steps).filter((step) => step.kind === 'entry');
export const callStepsOf = (steps: Step[]): CallStep[] => leafStepsOf(steps).filter((step) => step.kind === 'call');

/** The WGSL files of a variant's own steps: those that it names, and then those that these may include. */
export function filesOf(variant: { includes: FileRef[]; steps: Step[]; included?: FileRef[] }): FileRef[] {
  return [...variant.includes, ...entryStepsOf(variant.steps).map(({ file }) => file), ...(variant.included ?? [])];
}
