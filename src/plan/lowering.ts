// Lowers the steps of one Plan. A step that repeats is lowered once for each set of constants that its code can see.
import { getOrInsert } from '../base/maps.ts';
import { unwrap } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Variant } from '../contract/kernel.ts';
import { entryStepsOf, type EntryStep } from '../contract/steps.ts';
import { layoutValueName, namesIn, valueNamed, type Environment, type ProvidedValue } from '../wgsl/environment.ts';
import { lower, type Lowered } from '../wgsl/lower.ts';
import { findEntry, isolate } from '../wgsl/passes/entry.ts';
import type { Settings } from '../wgsl/preprocess/settings.ts';
import { readUnit, type Unit } from '../wgsl/preprocess/unit.ts';
import { freeUses, reachable } from '../wgsl/sema/scope.ts';
import type { Module } from '../wgsl/syntax/ast.ts';
import { checkCount } from './limits.ts';

function merged({ modules }: Unit): Module {
  const directives = modules.flatMap((module) => module.directives);
  const distinct = new Map(directives.map((one) => [`${one.keyword} ${one.words.join()}`, one]));
  if (modules.length === 1 && distinct.size === directives.length) return modules[0]!;
  const declarations = modules.flatMap((module) => module.declarations);
  return { ...modules.at(-1)!, directives: [...distinct.values()], declarations };
}

/** What the preprocessor is told of a step. */
export function settingsOf({ defines }: EntryStep, variant: Variant, environment: Environment): Settings {
  const { dims = [], tuned } = environment;
  const provided: Settings['provided'] = (name) => {
    const value = valueNamed(name, environment);
    return value && { ...value, kind: dims.includes(name) ? 'dim' : tuned.includes(name) ? 'tuned' : 'other' };
  };
  return { contract: variant.span.file, defines, provided };
}

/** Each file counts once, however often it is named. */
function unitOf(project: Project, step: EntryStep, variant: Variant, environment: Environment): Unit {
  const others = new Map(variant.includes.filter(({ path }) => path !== step.file.path).map((one) => [one.path, one]));
  return readUnit(project, [...others.values(), step.file], settingsOf(step, variant, environment));
}

/**
 * Every step gets the includes, yet a function there may use what only another step has: `iteration`, or a name of
 * its `bind`. A step that lacks such a name then gets only what its own file uses.
 */
function withoutOthers(unit: Unit, { steps, includes }: Variant, environment: Environment): Module {
  const module = merged(unit);
  const provided = namesIn(environment);
  const named = ['iteration', ...entryStepsOf(steps).flatMap(({ bind }) => [...bind.keys()])];
  const foreign = named.filter((name) => !provided.has(name));
  const isForeign = (name: string): boolean =>
    foreign.includes(name.replace(/_(load|store|layout)$/, '')) || foreign.includes(name);
  if (includes.length === 0 || !freeUses(module).some(({ name }) => isForeign(name.name))) return module;
  const needed = reachable(module, unit.modules.at(-1)!.declarations);
  return { ...module, declarations: module.declarations.filter((one) => needed.has(one)) };
}

/** All the code that a step sees. */
export function moduleOf(project: Project, step: EntryStep, variant: Variant, environment: Environment): Module {
  return withoutOthers(unitOf(project, step, variant, environment), variant, environment);
}

/** The same for two plans whose conditions have all gone the same way. */
export function branchesOf(units: Unit[]): string {
  return [...new Set(units.map(({ inactive }) => JSON.stringify(inactive)))].sort().join();
}

interface Source {
  unit: Unit;
  module: Module;
  /** The names that it uses and does not declare. */
  free: Set<string>;
  /** In lower case, as an override takes a value in any. */
  overrides: Set<string>;
  lowered: Map<string, Lowered>;
}

function sourceOf(unit: Unit, module: Module, { entry, file }: EntryStep): Source {
  const own = isolate(module, findEntry(module, entry, file.span));
  const overrides = own.declarations.flatMap((one) =>
    one.kind === 'variable' && one.keyword === 'override' ? one.name.toLowerCase() : [],
  );
  const free = new Set(freeUses(own).map(({ name }) => name.name));
  return { unit, module, free, overrides: new Set(overrides), lowered: new Map() };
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
  private readonly sources = new Map<EntryStep, Source[]>();
  private count = 0;

  constructor(private readonly project: Project) {}

  /** The files of every step that has been lowered. */
  get units(): Unit[] {
    return [...new Set([...this.sources.values()].flat().map(({ unit }) => unit))];
  }

  /** Its bindings hold the values of the first environment that it was lowered for: see `wordsOf`. */
  lower(step: EntryStep, variant: Variant, environment: Environment): Lowered {
    const source = this.sourceFor(step, variant, environment);
    const key = keyOf(source, environment);
    if (!source.lowered.has(key)) {
      checkCount('shaders', ++this.count, step.file.span);
      const { shader, warnings } = unwrap(lower(source.module, step.entry, environment, step.file.span));
      source.lowered.set(key, { shader, warnings: [...source.unit.warnings, ...warnings] });
    }
    return source.lowered.get(key)!;
  }

  /** The values that `lower` has written into a step's shader, or has chosen its branches by. */
  constantsOf(step: EntryStep, variant: Variant, environment: Environment): [string, ProvidedValue][] {
    const source = this.sourceFor(step, variant, environment);
    const tested = source.unit.constants.flatMap((name): [string, ProvidedValue][] => {
      const value = valueNamed(name, environment);
      return value ? [[name, value]] : [];
    });
    return [...valuesIn(source, environment).filter(([, { dynamic }]) => !dynamic), ...tested];
  }

  private sourceFor(step: EntryStep, variant: Variant, environment: Environment): Source {
    const { provided } = settingsOf(step, variant, environment);
    const sources = getOrInsert(this.sources, step, () => []);
    const known = sources.find(({ unit }) => unit.fits(provided));
    if (known) return known;
    const unit = unitOf(this.project, step, variant, environment);
    const source = sourceOf(unit, withoutOthers(unit, variant, environment), step);
    sources.push(source);
    return source;
  }
}
