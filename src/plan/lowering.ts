// Lowers the steps of one Plan. A step that repeats is lowered once for each set of constants that its code can see.
import { LRUCache } from 'lru-cache';
import { capture, failWith, unwrap, type Outcome } from '../base/outcome.ts';
import { readText, type FileRef, type Project } from '../base/project.ts';
import type { Variant } from '../contract/kernel.ts';
import { entryStepsOf, type EntryStep } from '../contract/steps.ts';
import { namesIn, type Environment } from '../wgsl/environment.ts';
import { lower, type Lowered } from '../wgsl/lower.ts';
import { freeUses, reachable } from '../wgsl/sema/scope.ts';
import type { Module } from '../wgsl/syntax/ast.ts';
import { parse } from '../wgsl/syntax/parser.ts';
import { checkCount } from './limits.ts';

const trees = new LRUCache<string, Outcome<Module>>({
  max: 64,
  maxSize: 2 ** 23,
  sizeCalculation: (_, key) => key.length,
});

export function treeOf(project: Project, file: FileRef): Module {
  const text = readText(project, file, 'binding');
  const key = `${file.path}\0${text}`;
  const tree = trees.get(key) ?? parse(text, file.path);
  trees.set(key, tree);
  return unwrap(tree);
}

/** Each file counts once, however often it is named. */
function merged(project: Project, includes: FileRef[], file: FileRef): Module {
  const others = new Map(includes.filter(({ path }) => path !== file.path).map((one) => [one.path, one]));
  const parsed = [...others.values(), file].map((one) => capture(() => treeOf(project, one)));
  const errors = parsed.flatMap((one) => (one.ok ? [] : one.diagnostics));
  const modules = errors.length > 0 ? failWith(errors) : parsed.map(unwrap);
  if (modules.length === 1) return modules[0]!;
  const directives = modules.flatMap((module) => module.directives);
  const distinct = new Map(directives.map((one) => [`${one.keyword} ${one.words.join()}`, one]));
  const declarations = modules.flatMap((module) => module.declarations);
  return { ...modules.at(-1)!, directives: [...distinct.values()], declarations };
}

/**
 * Every step gets the includes, yet a function there may use what only another step has: `iteration`, or a name of
 * its `bind`. A step that lacks such a name then gets only what its own file uses.
 */
function withoutOthers(module: Module, { steps, includes }: Variant, environment: Environment): Module {
  const provided = namesIn(environment);
  const named = ['iteration', ...entryStepsOf(steps).flatMap(({ bind }) => [...bind.keys()])];
  const foreign = named.filter((name) => !provided.has(name));
  const isForeign = (name: string): boolean =>
    foreign.includes(name.replace(/_(load|store|layout)$/, '')) || foreign.includes(name);
  if (includes.length === 0 || !freeUses(module).some(({ name }) => isForeign(name.name))) return module;
  const own = module.declarations.filter(({ span }) => span.file === module.span.file);
  const needed = reachable(module, own);
  return { ...module, declarations: module.declarations.filter((one) => needed.has(one)) };
}

interface Source {
  module: Module;
  /** The names that it uses and does not declare. */
  free: Set<string>;
  /** In lower case, as an override takes a value in any. */
  overrides: Set<string>;
  lowered: Map<string, Lowered>;
}

function sourceOf(module: Module): Source {
  const overrides = module.declarations.flatMap((one) =>
    one.kind === 'variable' && one.keyword === 'override' ? one.name.toLowerCase() : [],
  );
  const free = new Set(freeUses(module).map(({ name }) => name.name));
  return { module, free, overrides: new Set(overrides), lowered: new Map() };
}

/** All of an environment that can reach the lowered text. Other values only fill uniforms. */
function keyOf({ free, overrides }: Source, { buffers, values, bound, layouts }: Environment): string {
  const provided = [
    ...values,
    ...[...bound].flatMap(([name, one]) => ('value' in one ? [[name, one.value] as const] : [])),
  ];
  const constants = provided
    .filter(([name, { runtime }]) => (free.has(name) && !runtime) || overrides.has(name.toLowerCase()))
    .map(([name, { value, scalar }]) => [name, scalar, String(value)]);
  return JSON.stringify([constants, buffers, [...layouts].map(([, one]) => [one, String(one.clamp.value)])]);
}

export class Lowering {
  private readonly sources = new Map<EntryStep, Source>();
  private count = 0;

  constructor(private readonly project: Project) {}

  /** Its bindings hold the values of the first environment that it was lowered for: see `bytesOf`. */
  lower(step: EntryStep, variant: Variant, environment: Environment): Lowered {
    if (!this.sources.has(step))
      this.sources.set(
        step,
        sourceOf(withoutOthers(merged(this.project, variant.includes, step.file), variant, environment)),
      );
    const source = this.sources.get(step)!;
    const key = keyOf(source, environment);
    if (!source.lowered.has(key)) {
      checkCount('shaders', ++this.count, step.file.span);
      source.lowered.set(key, unwrap(lower(source.module, step.entry, environment, step.file.span)));
    }
    return source.lowered.get(key)!;
  }
}
