// A project's kernels in outline, and the revisions of their variants.
import type { Diagnostic } from '../../base/diagnostic.ts';
import type { Project } from '../../base/project.ts';
import type { Kernel, Operand } from '../../contract/kernel.ts';
import { resolveProject } from '../../contract/resolve.ts';
import { filesOf } from '../../contract/steps.ts';
import { playMistakesOf } from '../../plan/play.ts';
import { scan } from '../../wgsl/preprocess/scanner.ts';
import { DEBUG_PRINT } from '../../wgsl/syntax/words.ts';

/** As much of a kernel as a host needs, to offer choices and to order results. */
export interface KernelOutline {
  name: string;
  cases: string[];
  /** For each case, the name of the sweep that it is part of. */
  sweeps: (string | null)[];
  keys: string[][];
  /** Some operand holds structs, whose dtype in a key is only that of their words. */
  hasStructs: boolean;
  variants: VariantOutline[];
  /** The outputs that declare `range: [0, 1]`. */
  unitOutputs: string[];
  /** The variant that is the reference, if one is. */
  model: string | null;
  /** Its contract has `play`. */
  plays: boolean;
}

export interface VariantOutline {
  name: string;
  files: string[];
  tune: { name: string; values: number[] }[];
  scratch: string[];
}

export interface Outline {
  kernels: KernelOutline[];
  diagnostics: Diagnostic[];
  /** The files that call `debug_print`. */
  printing: string[];
}

export function declaresUnitRange({ range }: Operand): boolean {
  return range !== null && range.every(({ text }, end) => Number(text) === end);
}

function outlineOf({ name, cases, keys, variants, inputs, outputs, reference, play }: Kernel): KernelOutline {
  return {
    name,
    cases: cases.map(({ name }) => name),
    sweeps: cases.map(({ sweep }) => sweep?.name ?? null),
    keys: keys.map(({ dtypes }) => dtypes),
    hasStructs: [...inputs, ...outputs].some(({ element }) => element),
    variants: variants.map((variant) => ({
      name: variant.name,
      files: filesOf(variant).map(({ path }) => path),
      tune: variant.tune.map(({ name, values }) => ({ name, values })),
      scratch: variant.scratch.map(({ name }) => name),
    })),
    unitOutputs: outputs.filter(declaresUnitRange).map(({ name }) => name),
    model: reference?.kind === 'variant' ? reference.variant : null,
    plays: play !== undefined,
  };
}

/** By kernel, then by variant. */
export type Revisions = Map<string, Map<string, string>>;

function prints(project: Project, path: string): boolean {
  const text = project.get(path);
  // Most files never have the word, and need no parsing.
  if (typeof text !== 'string' || !text.includes(DEBUG_PRINT)) return false;
  // In any branch, and in any macro.
  const words = scan(text, path).items.flatMap((item) => (item.kind === 'directive' ? item.args : item));
  const before = words.flatMap((word, i) => (word.text === DEBUG_PRINT ? (words[i - 1]?.text ?? '') : []));
  return before.length > 0 && !before.includes('fn');
}

/** The files of these kernels' variants that call `debug_print`. */
export function printingFiles(project: Project, kernels: KernelOutline[]): string[] {
  const paths = kernels.flatMap(({ variants }) => variants.flatMap(({ files }) => files));
  return [...new Set(paths)].filter((path) => prints(project, path));
}

/** The revisions are apart, since they change with every edit and the outline seldom does. */
export function overviewOf(project: Project): { outline: Outline; revisions: Revisions } {
  const { kernels: resolved, diagnostics } = resolveProject(project);
  const kernels = resolved.map(outlineOf);
  return {
    outline: {
      kernels,
      diagnostics: [...diagnostics, ...resolved.flatMap(playMistakesOf)],
      printing: printingFiles(project, kernels),
    },
    revisions: new Map(
      resolved.map(({ name, variants }) => [name, new Map(variants.map((one) => [one.name, one.revision]))]),
    ),
  };
}
