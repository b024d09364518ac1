// What a WebGpu section says about running. Plain data, so that it can cross to and from a worker.
import type { Diagnostic, Span } from '../base/diagnostic.ts';
import type { ClampMode } from '../base/layout.ts';
import type { FileRef, Project } from '../base/project.ts';
import type { TextureFormat } from '../tensor/texture.ts';
import type { Expr } from './expr.ts';
import type { LayoutClaim } from './layout.ts';
import type { Step, WrittenName } from './steps.ts';

export interface Kernel {
  name: string;
  /** The `kernel:` value. */
  span: Span;
  inputs: Input[];
  /** `return.outputs`, then every slot of `return.bundle`. */
  outputs: Output[];
  params: Param[];
  /** One for each record of a variant that serves every dtype, in the records' order. */
  keys: Key[];
  where: Expr[];
  reference: Reference | null;
  /** It gets the kernel's own outputs, and throws to fail them. */
  verify: Script | null;
  /** Sweeps are expanded, and names are distinct. */
  cases: Case[];
  variants: Variant[];
  loopLimit: { iterations: number; span: Span } | null;
  /** What it is timed with, where the contract says. */
  caches?: 'warm' | 'cold';
  lesson?: Lesson;
  play?: Play;
  /** The project, where an `element` names a struct that has to be looked up in its WGSL. */
  sources?: Project;
  /** An item with a mistake is left out, and its errors are in `diagnostics`. */
  chosen?: { items: Chosen[]; diagnostics: Diagnostic[] };
}

/** A variant, and some or all of its tune values. */
export interface Configured {
  variant: WrittenName;
  config: (WrittenName & { value: number })[];
}

export interface ChosenCall extends Configured {
  kernel: WrittenName;
}

/** An adopted candidate. */
export interface Chosen extends Configured {
  span: Span;
  /** The names of the cases that it is for. */
  cases: string[];
  /** The keys that it is for, each with its dtypes joined by commas. */
  keys: string[];
  /** The calls of one kernel take its items in turn, and the last item serves the rest. */
  calls: ChosenCall[];
}

export function casesOfSweep({ cases }: Kernel, sweep: string): Case[] {
  return cases.filter((one) => one.sweep?.name === sweep);
}

/** The case of that name, or else the cases of the sweep of that name. No name is all of them. */
export function casesNamed(kernel: Kernel, name: string | undefined): Case[] {
  if (name === undefined) return kernel.cases;
  const plain = kernel.cases.find((one) => one.name === name);
  return plain ? [plain] : casesOfSweep(kernel, name);
}

/** Of the items that apply, the one for the fewest cases and keys, and of those the last. */
export function chosenOn(
  { chosen }: Kernel,
  { name }: Pick<Case, 'name'>,
  { dtypes }: Pick<Key, 'dtypes'>,
): Chosen | undefined {
  const applying = chosen?.items.filter(({ cases, keys }) => cases.includes(name) && keys.includes(String(dtypes)));
  return applying?.sort((a, b) => b.cases.length - a.cases.length || b.keys.length - a.keys.length).at(-1);
}

/** A key of a lesson's `budget`. */
export type Measure = 'bytes' | 'thread_bytes' | 'serial_reads';

export interface Lesson {
  id: string;
  /** The `lesson` key. */
  span: Span;
  /** The path of the student's file. */
  edit: string;
  solution: FileRef | null;
  hints: string[];
  /** The bounds that are written, in the order of the schema. */
  budget: { measure: Measure; most: Expr }[];
  /** Errors that stop the goal from being verified, and nothing else. The rest of it may then be incomplete. */
  diagnostics: Diagnostic[];
}

export type PlaySource = 'time' | 'frame' | 'pointer_x' | 'pointer_y' | 'pointer_down';

/** How the page runs the kernel again and again. It bears on no verdict. */
export interface Play {
  /** The `play` key. */
  span: Span;
  feed: { output: string; input: string; span: Span }[];
  /** An operand, or a member such as `ps.pos`. */
  show: { name: string; points: boolean; span: Span };
  bind: { param: string; source: PlaySource; span: Span }[];
  stepsPerFrame: number;
  /** Errors that stop it from playing, and nothing else. The rest of it may then be incomplete. */
  diagnostics: Diagnostic[];
}

export interface Operand {
  name: string;
  span: Span;
  /** Null on an output whose `shapeRule` gives it. */
  shape: Expr[] | null;
  range: [Expr, Expr] | null;
  clamp: WrittenClamp;
  /** Set where it is a texture. An output in place of an input has that input's. */
  texture?: TextureFormat;
  /** The struct that its elements are, which an output may have from an input. */
  element?: WrittenName;
  /** By a path such as `pos` or `bounds.min`. */
  members?: Map<string, { range: [Expr, Expr] | null; span: Span }>;
}

/** A null `value` is 0. */
export interface WrittenClamp {
  mode: ClampMode;
  value: Expr | null;
}

export interface Input extends Operand {
  shape: Expr[];
  optional: boolean;
  layout: LayoutClaim;
  /** It fills the input wherever a case gives no data. */
  generate: Script | null;
}

export interface Output extends Operand {
  /** Set where `shape` is null. `of` names inputs. */
  shapeRule: { rule: 'same_as' | 'broadcast' | 'matmul'; of: string[]; span: Span } | null;
  /** What the buffer holds before the kernel runs. */
  start: { kind: 'poison' } | { kind: 'zero' } | { kind: 'input'; input: string };
  /** The scalar output that says how many of its rows count. Null where all do. */
  valid: string | null;
  /** Its rows may come in any order. */
  unordered: boolean;
}

export type ParamKind = 'f32' | 'i32' | 'u32' | 'usize' | 'bool';

export interface Param {
  name: string;
  kind: ParamKind;
  span: Span;
  /** It leaves out its upper end. Its ends may name dims and other params. */
  range: [Expr, Expr] | null;
}

export interface Key {
  /** The record's `dtypes`. */
  dtypes: string[];
  /** The dtype of every input and output, an absent input's too. Not every dtype runs. */
  operands: Map<string, string>;
  /** The optional input that this key leaves out. */
  absent: string | null;
}

/** A function in one of the project's JavaScript files. */
export interface Script {
  file: FileRef;
  exportName: string;
}

export type Reference = ({ kind: 'file' } & Script) | { kind: 'variant'; variant: string; span: Span };

/** The JavaScript that a kernel names. */
export function scriptsOf({ inputs, reference, verify }: Kernel): Script[] {
  const scripts = [reference?.kind === 'file' ? reference : null, verify, ...inputs.map(({ generate }) => generate)];
  return scripts.filter((script) => script !== null);
}

/** An item of `cases` with a list for some dim. All its cases hold the same one. */
export interface WrittenSweep {
  /** Null where the item has no `name`. */
  name: string | null;
  /** The dims that have lists. */
  dims: string[];
}

export interface Case {
  name: string;
  sweep?: WrittenSweep;
  span: Span;
  dims: Map<string, number>;
  /** The dims that no shape has, where the case is written. Something else must use each. */
  extraDims?: WrittenName[];
  /** The dims that the case leaves to its files, and where it would give them. Linking moves them into `dims`. */
  unsettled?: { dims: string[]; span: Span };
  /** A value of the right kind for each param; a bool is 0 or 1. */
  params: Map<string, number>;
  /** A member's data is under a name such as `ps.pos`, here and in `outputs`. */
  inputs: Map<string, Data>;
  /** For the inputs that have `strides` or an `offset`. */
  placements: Map<string, Placement>;
  outputs: Map<string, GivenData>;
  seed: number;
  /** In place of the section's. */
  reference?: Extract<Reference, { kind: 'variant' }>;
  /** It runs only where a selection names it, or its sweep. */
  explicit?: true;
  /** It stands in for the cases of a section that has none. */
  standIn?: true;
  /** Errors that stop this case alone. The rest of it may then be incomplete. */
  diagnostics: Diagnostic[];
}

/** How an input lies in memory. Null strides are dense, and a null offset is the least that will do. */
export interface Placement {
  strides: Expr[] | null;
  offset: Expr | null;
  span: Span;
}

/** `values` is flat, in row-major order. `tensor` is the name after `::`. */
export type GivenData =
  { kind: 'values'; values: number[]; span: Span } | { kind: 'file'; file: FileRef; tensor?: string; span: Span };

export type Data =
  | GivenData
  | { kind: 'uniform'; lo: Expr; hi: Expr; span: Span }
  | { kind: 'normal'; mean: Expr; sd: Expr; span: Span }
  | { kind: 'constant'; value: Expr; span: Span }
  | { kind: 'iota'; start: Expr; span: Span };

export interface Variant {
  name: string;
  span: Span;
  /** Its records' revision: it changes with anything that bears on a result, the cases aside. */
  revision: string;
  /** An `entry_point` at the variant's own level is one step. */
  steps: Step[];
  /** Put in front of the file of each of its own steps. */
  includes: FileRef[];
  /** What its files `#include` or import, in any of their branches. It is filled in with the revision. */
  included?: FileRef[];
  scratch: Scratch[];
  /** By input, where it replaces the section's. */
  layouts: Map<string, LayoutClaim>;
  /** In the order written: the first name changes slowest. */
  tune: { name: string; values: number[]; span: Span }[];
  where: Expr[];
  /** The first input's dtypes that it serves; null for all. */
  dtypes: string[] | null;
  /** The subgroup sizes that it is written for, in the order written; null for all. */
  subgroupSizes: number[] | null;
  /** The dims and params that its WGSL gets at run time: its own list, and its section's. */
  dynamic: string[];
  /** Its own, or else the section's. `span` is null where no `precision` is written. */
  precision: { maxUlp: number | null; maxRelative: number | null; maxAbsolute: number | null; span: Span | null };
  /** Where it claims the same bits on every run, by `determinism` or `bit_stable_on_same_hardware`. */
  repeatable: { anyHardware: boolean; span: Span } | null;
  cost: { flops: Expr | null; bytesMoved: Expr | null };
  /** Errors that stop this variant alone. The rest of it may then be incomplete. */
  diagnostics: Diagnostic[];
}

export interface Scratch {
  name: string;
  span: Span;
  shape: Expr[];
  /** Null for the first input's. */
  dtype: string | null;
  element?: WrittenName;
  texture?: TextureFormat;
  clamp: WrittenClamp;
}
