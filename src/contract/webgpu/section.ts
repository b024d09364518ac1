// A WebGpu section: FKC's rules with defaults filled in, then the keys that say how to run it.
import type { Diagnostic } from '../../base/diagnostic.ts';
import { kindOf } from '../../base/project.ts';
import { lowerCost, lowerPrecision, readCost } from '../claims.ts';
import { fanOut, outputsAndSlots, type DtypeCombination } from '../fanout.ts';
import type { Field } from '../field.ts';
import type { Kernel, Key, Reference } from '../kernel.ts';
import { LIMITS } from '../limits.ts';
import { read } from '../read.ts';
import { checkRegistrable, recordsOf } from '../records.ts';
import type { Provider } from '../schema.ts';
import type { LoweredSection } from '../section.ts';
import { validate } from '../validate.ts';
import { parseRule, WEBGPU } from '../vocabulary.ts';
import { readCases } from './cases.ts';
import { readChosen } from './chosen.ts';
import { readDefines } from './defines.ts';
import { fillStructDtypes } from './elements.ts';
import { readLesson } from './lesson.ts';
import { fingerprints } from './link.ts';
import { checkNames, DIM, exprScopeOf, readExprs } from './names.ts';
import { readSignature, type Signature } from './operands.ts';
import { readScript, splitEntry } from './parts.ts';
import { readPlay } from './play.ts';
import { IMPLEMENTATION_KEYS, WEBGPU_SECTION, type WrittenKernel } from './schema.ts';
import { fillTextureDtypes } from './textures.ts';
import { readDynamic, readVariants } from './variants.ts';

export interface RunnableSection {
  kernel: Kernel;
  /** For each variant, all that the contract says which bears on its result. */
  fingerprints: string[];
  /** The names in its shapes. */
  dims: string[];
}

const READ_APART = new Set(['cases', 'variants', 'chosen', 'lesson', 'play', ...IMPLEMENTATION_KEYS]);

/** `sound` tells whether no error has been reported so far. */
export function resolveWebGpu(root: Field, provider: Provider, sound: () => boolean): LoweredSection {
  const section = read(root, WEBGPU_SECTION, 'assay', (key) => !READ_APART.has(key));
  if (!section) return undefined;
  fillDefaults(section, root);
  validate(section, root, 'assay');
  const cost = readCost(section.cost, root.at('cost'), 'assay');
  if (section.registrable === false) return sound() ? 'describe-only' : undefined;
  checkRegistrable(section, root, 'assay');
  checkLists(root);
  checkStrayClaims(root);
  const passes = fanOut(section, root, 'assay');
  const signature = readSignature(section, root, passes);
  if (!sound()) return undefined;

  // A case may give a dim that no shape has, for the launch or the WGSL to use.
  const names = new Map(signature.names);
  const given = new Set(root.itemsAt('cases').flatMap((item) => item.at('dims').keys()));
  for (const dim of [...given].filter((dim) => !names.has(dim)).slice(0, LIMITS.names)) names.set(dim, DIM);
  const scope = exprScopeOf(names);
  const { inputs, outputs, params } = signature;
  for (const { range, clamp } of [...inputs, ...outputs])
    for (const expr of [...(range ?? []), clamp.value]) if (expr) checkNames(expr, scope, root);
  const members = [...inputs, ...outputs].flatMap((operand) => [...(operand.members?.values() ?? [])]);
  for (const { range } of [...members, ...params]) for (const expr of range ?? []) checkNames(expr, scope, root);
  const where = readExprs(root.at('where'), scope);
  const dynamic = readDynamic(root.at('dynamic'), names);
  const defines = readDefines(root.at('defines'));
  if (!sound()) return undefined;

  // From here on, a mistake stops only the cases or variants that it touches.
  const play = root.at('play').node && readPlay(root.at('play'), signature);
  // The build that is verified is the one that plays, so a param that changes with each frame is dynamic in both.
  const following = play?.bind.map(({ param }) => param).filter((param) => !dynamic.includes(param)) ?? [];
  dynamic.push(...following);
  if (following.length > 0) section.dynamic = dynamic;
  const variants = readVariants({
    section,
    root,
    cost,
    names,
    dynamic,
    defines,
    dtypes: [...new Set(passes.map((pass) => pass.inputs[0]!))],
  });
  const unusable: Diagnostic[] = [];
  const variantNames = variants.map(({ variant }) => variant.name);
  const reference = readReference(root.at('reference').into(unusable), variantNames);
  const verify = readScript(root.at('verify').into(unusable));
  root.report(unusable);
  for (const { variant } of variants) variant.diagnostics.push(...unusable);

  const kernel: Kernel = {
    name: section.kernel!,
    span: root.at('kernel').span,
    inputs,
    outputs,
    params,
    keys: passes.map((pass) => keyOf(pass, signature)),
    where,
    reference: reference ?? null,
    verify,
    cases: readCases(root.at('cases'), signature, variantNames),
    variants: variants.map(({ variant }) => variant),
    loopLimit: section.loop_limit ? { iterations: section.loop_limit, span: root.at('loop_limit').span } : null,
  };
  if (section.caches) kernel.caches = section.caches;
  if (play) kernel.play = play;
  if (root.at('chosen').node) kernel.chosen = readChosen(root.at('chosen'), kernel);
  if (root.at('lesson').node) kernel.lesson = readLesson(root.at('lesson'), kernel.variants, scope);
  const records = variants.flatMap(({ variant, written }) => {
    if (!written) return [];
    const laid = section.accept!.inputs!.map((input) => {
      return { ...input, layout: written.layouts?.get(input.name!) ?? input.layout };
    });
    return recordsOf(
      { ...section, accept: { ...section.accept, inputs: laid } },
      passes.filter((pass) => variant.dtypes?.includes(pass.inputs[0]!) ?? true),
      {
        backend: WEBGPU,
        precision: lowerPrecision(written.precision),
        cost: lowerCost(variant.cost),
        writtenCost: written.cost,
        kernel: written.entry_point ?? kernel.name,
        kernelSource: section.kernel_source ?? provider.kernel_source ?? 'wgsl',
        revision: '',
        variant: variant.name,
      },
    );
  });
  return {
    records,
    runnable: { kernel, fingerprints: fingerprints(section, provider, variants), dims: signature.dims },
  };
}

/** What a WebGpu section may leave out, or write in WGSL's lower case. */
function fillDefaults(section: WrittenKernel, root: Field): void {
  fillTextureDtypes(section, root);
  fillStructDtypes(section, root);
  const inputs = section.accept?.inputs ?? [];
  for (const input of inputs) {
    input.dtypes &&= [...new Set(input.dtypes.map((dtype) => dtype.toUpperCase()))];
    input.layout ??= { contiguous: 'required' };
  }
  for (const [output] of outputsAndSlots(section.return, root)) {
    const { name, args } = parseRule(output.dtype_rule ?? '');
    if (name === 'fixed') output.dtype_rule = `fixed(${args.join().toUpperCase()})`;
    const [overwritten] = parseRule(output.aliasing ?? '').args;
    const source = inputs.find((input) => input.name === overwritten) ?? inputs[0];
    if (source?.name) output.dtype_rule ??= `passthrough(${source.name})`;
  }
}

function checkLists(root: Field): void {
  for (const key of ['cases', 'variants'] as const) {
    const at = root.at(key);
    if (at.node && !at.isList) at.error('Yaml', `\`${key}\` must be a list: start each item with \`- \`.`);
    if (at.items().length > LIMITS[key]) at.error('LimitExceeded', `A section may have at most ${LIMITS[key]} ${key}.`);
  }
  const own = IMPLEMENTATION_KEYS.filter((key) => root.at(key).node);
  if (root.itemsAt('variants').length > 0) {
    for (const key of own)
      root.error('binding', `Beside \`variants\`, \`${key}\` belongs inside each variant.`, root.at(key).keySpan);
  } else if (!own.includes('entry_point') && !own.includes('steps'))
    root
      .at('variants')
      .error('MissingRequiredField', 'This section needs `variants`, or an `entry_point` or `steps` of its own.');
}

/** Indented too far, a claim would stop only the case or lesson that holds it, and the rest would pass without it. */
function checkStrayClaims(root: Field): void {
  for (const holder of [...root.itemsAt('cases').slice(0, LIMITS.cases), root.at('lesson'), root.at('play')]) {
    for (const key of ['precision', 'determinism', 'verify']) {
      const at = holder.at(key);
      const owner = key === 'verify' ? 'the section' : 'the section or a variant';
      if (at.node) at.error('UnknownKey', `\`${key}\` belongs to ${owner}. Move it there.`, at.keySpan);
    }
  }
}

function readReference(at: Field, variants: string[]): Reference | undefined {
  const written = at.text?.trim();
  if (written === undefined) return undefined;
  if (variants.includes(written)) return { kind: 'variant', variant: written, span: at.span };
  const [path] = splitEntry(written);
  if (kindOf(path) !== 'reference')
    return at.unknown('reference', `\`${written}\` is neither a .js file nor a variant.`, written, variants);
  const script = readScript(at);
  return script ? { kind: 'file', ...script } : undefined;
}

function keyOf({ key, inputs, outputs, omits }: DtypeCombination, signature: Signature): Key {
  const dtypes = [...inputs, ...outputs];
  return {
    dtypes: key,
    operands: new Map([...signature.inputs, ...signature.outputs].map(({ name }, i) => [name, dtypes[i]!])),
    absent: omits ? signature.inputs.at(-1)!.name : null,
  };
}
