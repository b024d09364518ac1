// A contract that runs a bare compute shader. All of it is a guess, which its prose owns up to.
import { capture, fail, unwrap, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { LIMITS } from '../contract/limits.ts';
import { inlinedSizeOf } from '../wgsl/sema/effects.ts';
import { variablesIn } from '../wgsl/sema/resources.ts';
import { freeUses, reachable } from '../wgsl/sema/scope.ts';
import { Semantics } from '../wgsl/sema/semantics.ts';
import type { Declaration, Fn, Module } from '../wgsl/syntax/ast.ts';
import { parse, quote } from '../wgsl/syntax/parser.ts';
import { attributeOf } from '../wgsl/syntax/tree.ts';
import { buffersOf } from './buffers.ts';
import { numbersOf, untuned } from './numbers.ts';
import { survey, type InferredPass } from './operands.ts';
import type { Poly } from './poly.ts';
import { Settings } from './settings.ts';
import { DRAFT_FILE, pastedSource } from './source.ts';
import { contractText } from './text.ts';

const MAX_ENTRIES = 32;
/** The inlined size of all entry points, which bounds the time that going through them takes. */
const MAX_INLINED_SIZE = 200_000;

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

function failOnTextures(used: Declaration[]): void {
  const [handle] = variablesIn(used, 'handle');
  if (!handle) return;
  const fix = 'Make it a `var<storage>` of `array<vec4f>`, indexed by `y * width + x`: an image can then be its input.';
  fail('binding', `\`${handle.name}\` is a texture or a sampler, and Assay binds only buffers. ${fix}`, handle.span);
}

const storedBy = ({ facts }: InferredPass): string =>
  String([...new Set(facts.touches.filter(({ store }) => store).map(({ buffer }) => buffer))].sort());

const readsOutput = ({ facts: { touches } }: InferredPass): boolean => {
  const stored = new Set(touches.filter(({ store }) => store).map(({ buffer }) => buffer));
  return touches.some(({ buffer, store }) => !store && stored.has(buffer));
};

/** A project of the shader and its contract. `title` names the kernel where its entry point does not. */
export function draftProject(pasted: string, title = 'pasted'): Outcome<Project> {
  return capture(() => {
    const { text, respelled } = pastedSource(pasted);
    const module = withElement(unwrap(parse(text, DRAFT_FILE)));
    const entries = entriesOf(module);
    const reached = reachable(module, entries);
    const used = module.declarations.filter((one) => reached.has(one));
    failOnTextures(used);
    const semantics = new Semantics(module);
    if (entries.reduce((sum, entry) => sum + inlinedSizeOf(module, entry, semantics), 0) > MAX_INLINED_SIZE)
      fail('compile', 'With its calls written out, this shader is too large to draft a contract for.', module.span);
    const buffers = buffersOf(module, used, semantics);
    const settings = new Settings(module, used, semantics, buffers);
    if (buffers.size > LIMITS.names || settings.all.size > LIMITS.keys)
      fail('binding', `A contract holds at most ${LIMITS.names} buffers and ${LIMITS.keys} values.`, module.span);

    const made = new Map<string, Poly>();
    const dim = (name: string): Poly =>
      made.get(name) ?? made.set(name, settings.add(settings.fresh(name), { kind: 'u32', invented: true })).get(name)!;
    const { operands, passes } = survey(
      { module, semantics, buffers, settings, length: () => dim('len') },
      entries,
      dim,
    );
    if (operands.every(({ role }) => role === 'input'))
      fail('binding', 'This shader writes to no storage buffer, so it has no output to show.', entries[0]!.span);
    for (const operand of operands) operand.shape = operand.shape.map((extent) => untuned(extent, settings));

    const fresh = operands.every(({ role }) => role !== 'in place' && role !== 'atomic');
    const rivals =
      passes.length === 1 || (fresh && new Set(passes.map(storedBy)).size === 1 && !passes.some(readsOutput));
    const named = entries.length === 1 && !/main/i.test(entries[0]!.name);
    const kernel = named ? entries[0]!.name : title.replace(/\W+/g, '_').replace(/^(?=\d|$)/, 'kernel_');
    const numbers = numbersOf(settings, operands, passes);
    return new Map([
      ['contract.fkc.md', contractText({ kernel, operands, passes, rivals, settings, respelled, ...numbers })],
      [DRAFT_FILE, `${text.replace(/^\n+/, '').trimEnd()}\n`],
    ]);
  });
}
