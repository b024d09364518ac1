// The first sketch of a contract, from the code alone.
import { getOrInsert } from '../base/maps.ts';
import { fail } from '../base/outcome.ts';
import { LIMITS } from '../contract/limits.ts';
import { inlinedSizeOf } from '../wgsl/sema/effects.ts';
import { variablesIn } from '../wgsl/sema/resources.ts';
import { freeUses, reachable } from '../wgsl/sema/scope.ts';
import { Semantics } from '../wgsl/sema/semantics.ts';
import type { Declaration, Fn, Module } from '../wgsl/syntax/ast.ts';
import { quote } from '../wgsl/syntax/parser.ts';
import { attributeOf, nodesIn } from '../wgsl/syntax/tree.ts';
import { buffersOf } from './buffers.ts';
import { axisOf } from './guess.ts';
import { numbersOf, untuned } from './numbers.ts';
import { survey, type InferredPass } from './operands.ts';
import { atom, constant, type Poly } from './poly.ts';
import type { PastedShader } from './reader.ts';
import { Settings } from './settings.ts';
import type { Sketch } from './sketch.ts';
import { usedIn } from './source/macros.ts';
import type { Source } from './source/source.ts';
import { asToy, toyExtent, TOY_UNIFORMS } from './toy.ts';

const MAX_ENTRIES = 32;
/** Of a texture array, which most often holds the faces of a cube. */
const LAYERS = 6;
/** The inlined size of all entry points, which bounds the time that going through them takes. */
const MAX_INLINED_SIZE = 200_000;
const FROM_HOST = 'If the host adds it to the shader, paste it in, or give its file too.';

/** An undeclared `T` is the first input's element type, which the draft takes to be f32. */
function withElement(module: Module): Module {
  if (!freeUses(module).some(({ name }) => name.name === 'T')) return module;
  return { ...module, declarations: [...quote.declarations('alias T = f32;', module.span), ...module.declarations] };
}

function entriesOf(module: Module): Fn[] {
  const entries = module.declarations.filter((one): one is Fn => one.kind === 'fn' && !!attributeOf(one, 'compute'));
  if (entries.length === 0)
    fail(
      'compile',
      'This has no `@compute` function. Assay runs compute shaders, not vertex or fragment ones.',
      module.span,
    );
  if (entries.length > MAX_ENTRIES)
    fail('compile', `A contract is drafted for at most ${MAX_ENTRIES} entry points.`, entries[MAX_ENTRIES]!.span);
  return entries;
}

/** Without the type of a buffer or a uniform, there is nothing to write in the contract. */
function checkResourceTypes(module: Module, used: Declaration[]): void {
  const types = [...reachable(module, variablesIn(used, 'uniform', 'storage', 'handle'))];
  const names = types.flatMap((one) => nodesIn(one, 'name'));
  const elements = names.flatMap(({ name, template }) => (name === 'array' ? template.slice(0, 1) : []));
  const unknown = usedIn(module).free.find(
    ({ name, position }) => (position === 'type' && names.includes(name)) || elements.includes(name),
  )?.name;
  if (unknown)
    fail(
      'binding',
      `The type \`${unknown.name}\` is not declared, and is not part of WebGPU. ${FROM_HOST}`,
      unknown.span,
    );
}

function failForOutput(module: Module, used: Declaration[], entry: Fn): never {
  const stores = used.flatMap((one) => nodesIn(one, 'call')).filter(({ callee }) => callee.name === 'textureStore');
  const unknown = usedIn(module).free.find(({ name }) => stores.some(({ args }) => args[0] === name))?.name;
  if (unknown)
    fail('binding', `This shader writes to \`${unknown.name}\`, which is not declared. ${FROM_HOST}`, unknown.span);
  fail('binding', 'This shader writes to no storage buffer or texture, so it has no output to show.', entry.span);
}

const storedBy = ({ facts }: InferredPass): string =>
  String([...new Set(facts.touches.filter(({ store }) => store).map(({ buffer }) => buffer))].sort());

const readsOutput = ({ facts: { touches } }: InferredPass): boolean => {
  const stored = new Set(touches.filter(({ store }) => store).map(({ buffer }) => buffer));
  return touches.some(({ buffer, store }) => !store && stored.has(buffer));
};

/** After its one entry point, unless that is a mere `main`, and else after its file. */
function kernelName({ file }: Source, entries: Fn[]): string {
  const stem = file.slice(file.lastIndexOf('/') + 1, -'.wgsl'.length);
  const { name } = entries[0]!;
  if (stem === 'kernel' || (entries.length === 1 && !/main/i.test(name))) return name;
  return stem.replace(/[^\p{XIDC}]+/gu, '_').replace(/^(?=\d|__)/, 'kernel_');
}

export function sketchOf(source: Source): Sketch {
  const module = withElement(source.module);
  const entries = entriesOf(module);
  const reached = reachable(module, entries);
  const used = module.declarations.filter((one) => reached.has(one));
  const semantics = new Semantics(module);
  if (entries.reduce((sum, entry) => sum + inlinedSizeOf(module, entry, semantics), 0) > MAX_INLINED_SIZE)
    fail('compile', 'With its calls written out, this shader is too large to draft a contract for.', module.span);
  checkResourceTypes(module, used);
  const buffers = buffersOf(module, used, semantics);
  const settings = new Settings(module, used, semantics, buffers, source.toy && TOY_UNIFORMS);
  if (buffers.size > LIMITS.names || settings.all.size > LIMITS.keys)
    fail('binding', `A contract holds at most ${LIMITS.names} buffers and ${LIMITS.keys} values.`, module.span);

  const made = new Map<string, Poly>();
  const dim = (name: string): Poly =>
    getOrInsert(made, name, () => settings.add(settings.fresh(name), { kind: 'u32', invented: true }));
  // The textures all have one size, which a uniform may well give too.
  const sides = [...settings.all].flatMap(([name, { kind }]) =>
    (kind === 'f32' ? /^((screen|image|tex)_?)?(width|height)$/i : /width|height/i).test(name) ? name : [],
  );
  const extentOf = (axis: string): Poly => {
    if (source.toy) return toyExtent(source.toy, axis) ?? dim(axis);
    if (axis === 'layers') return constant(LAYERS);
    const named = sides.find((name) => axisOf(name) === ['width', 'height'].indexOf(axis));
    return named ? atom(named) : dim(axis);
  };
  const extentsOf: PastedShader['extentsOf'] = ({ axes }) => axes.toReversed().map(extentOf).reverse();
  const shader = { module, semantics, buffers, settings, length: () => dim('len'), extentsOf };
  // A toy's threads are its pixels.
  const axes = new Map(source.toy && Object.entries({ cols: 'width', rows: 'height' }));
  const surveyed = survey(shader, entries, (name) => (axes.has(name) ? extentOf(axes.get(name)!) : dim(name)));
  const { operands, passes } = source.toy ? asToy(source, shader, surveyed) : surveyed;
  if (operands.every(({ role }) => role === 'input')) failForOutput(module, used, entries[0]!);
  for (const operand of operands) operand.shape = operand.shape.map((extent) => untuned(extent, settings));

  const fresh = operands.every(({ role }) => role !== 'in place' && role !== 'atomic');
  const alike = fresh && !source.toy && new Set(passes.map(storedBy)).size === 1 && !passes.some(readsOutput);
  const rivals = alike || (passes.length === 1 && !passes[0]!.keys);
  const values = numbersOf(settings, operands, passes);
  return {
    kernel: kernelName(source, entries),
    source,
    operands,
    passes,
    rivals,
    settings,
    bind: settings.bind,
    values,
    where: [],
    fixed: false,
  };
}
