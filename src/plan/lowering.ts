// Lowers the steps of one Plan. A step that repeats is lowered once for each set of constants that its code can see.
import { LRUCache } from 'lru-cache';
import { capture, failWith, unwrap, type Outcome } from '../base/outcome.ts';
import { readText, type FileRef, type Project } from '../base/project.ts';
import type { Variant } from '../contract/kernel.ts';
import { entryStepsOf, type EntryStep } from '../contract/steps.ts';
import { layoutValueName, namesIn, valueNamed, type Environment, type ProvidedValue } from '../wgsl/environment.ts';
import { lower, type Lowered } from '../wgsl/lower.ts';
import { findEntry, isolate } from '../wgsl/passes/entry.ts';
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

/** All the code that a step sees. */
export function moduleOf(project: Project, step: EntryStep, variant: Variant, environment: Environment): Module {
  return withoutOthers(merged(project, variant.includes, step.file), variant, environment);
}

interface Source {
  module: Module;
  /** The names that it uses and does not declare. */
  free: Set<string>;
  /** In lower case, as an override takes a value in any. */
  overrides: Set<string>;
  lowered: Map<string, Lowered>;
}

function sourceOf(module: Module, { entry, file }: EntryStep): Source {
  const own = isolate(module, findEntry(module, entry, file.span));
  const overrides = own.declarations.flatMap((one) =>
    one.kind === 'variable' && one.keyword === 'override' ? one.name.toLowerCase() : [],
  );
  const free = new Set(freeUses(own).map(({ name }) => name.name));
  return { module, free, overrides: new Set(overrides), lowered: new Map() };
}

/** The values that the code names, but for `iteration`, which has a uniform of its own. */
function valuesIn({ free, overrides }: Source, environment: Environment): [string, ProvidedValue][] {
  const { values, bound, layouts, layoutValues = [] } = environment;
  const accessed = [...layouts.keys()].filter((name) =>
    ['load', 'store', 'layout'].some((verb) => free.has(`${name}_${verb}`)),
  );
  const named = [...new Set([...values.keys(), ...bound.keys()])].flatMap((name): [string, ProvidedValue][] => {
    const value = valueNamed(name, environment);
    return value && ((free.has(name) && !value.runtime) || overrides.has(name.toLowerCase())) ? [[name, value]] : [];
  });
  const ofLayouts = accessed.flatMap((buffer) =>
    [...layoutValues].flatMap(([name, value]): [string, ProvidedValue][] =>
      name === layoutValueName(buffer, name.split('_')[1]!) ? [[`${buffer}_layout`, value]] : [],
    ),
  );
  return [...named, ...ofLayouts];
}

/** All of an environment that can reach the lowered text. Other values only fill uniforms. */
function keyOf(source: Source, environment: Environment): string {
  const { buffers, layouts } = environment;
  const values = valuesIn(source, environment).map(([name, one]) => [
    name,
    one.scalar,
    one.dynamic ?? String(one.value),
  ]);
  return JSON.stringify([values, buffers, [...layouts].map(([, one]) => [one, String(one.clamp.value)])]);
}

export class Lowering {
  private readonly sources = new Map<EntryStep, Source>();
  private count = 0;

  constructor(private readonly project: Project) {}

  /** Its bindings hold the values of the first environment that it was lowered for: see `wordsOf`. */
  lower(step: EntryStep, variant: Variant, environment: Environment): Lowered {
    if (!this.sources.has(step))
      this.sources.set(step, sourceOf(moduleOf(this.project, step, variant, environment), step));
    const source = this.sources.get(step)!;
    const key = keyOf(source, environment);
    if (!source.lowered.has(key)) {
      checkCount('shaders', ++this.count, step.file.span);
      source.lowered.set(key, unwrap(lower(source.module, step.entry, environment, step.file.span)));
    }
    return source.lowered.get(key)!;
  }

  /** The values that `lower` has written into a step's shader. */
  constantsOf(step: EntryStep, environment: Environment): [string, ProvidedValue][] {
    return valuesIn(this.sources.get(step)!, environment).filter(([, { dynamic }]) => !dynamic);
  }
}
