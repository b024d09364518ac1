import { checkDeterminism, lowerPrecision, readCost, type CostClaim } from '../claims.ts';
import type { Field } from '../field.ts';
import type { Variant } from '../kernel.ts';
import { LIMITS } from '../limits.ts';
import { read } from '../read.ts';
import { SUBGROUP_SIZES } from '../vocabulary.ts';
import { readLayouts, readScratchBuffers } from './buffers.ts';
import { variantDefines, type Defines } from './defines.ts';
import { checkNames, declare, DIM, distinguisher, exprScopeOf, PARAM, readExprs, type Names } from './names.ts';
import { apart, fileRef } from './parts.ts';
import { IMPLEMENTATION_KEYS, VARIANT, WEBGPU_SECTION, type WrittenKernel, type WrittenVariant } from './schema.ts';
import { readSteps } from './steps.ts';

/** What a variant takes from its section. */
export interface SectionContext {
  section: WrittenKernel;
  root: Field;
  cost: CostClaim;
  names: Names;
  /** Of the first input. */
  dtypes: string[];
  dynamic: string[];
  defines: Defines;
}

export interface ReadVariant {
  /** Without its revision, which needs its files. */
  variant: Variant;
  /** With the section's claims where it makes none. Undefined where its keys could not be read. */
  written: WrittenVariant | undefined;
}

export function readVariants(context: SectionContext): ReadVariant[] {
  const { root, section } = context;
  const listed = root.itemsAt('variants');
  const distinguish = distinguisher();
  return (listed.length > 0 ? listed : [root]).map((item, index) => {
    const title = item === root && !root.at('variant').node ? root.at('kernel') : item.at('variant');
    const wanted = title.text?.trim();
    const name = distinguish(wanted || `variant ${index + 1}`);
    const [{ written, ...parts }, diagnostics] = apart(item, (at) => {
      const own: WrittenVariant | undefined =
        item === root
          ? read(at, WEBGPU_SECTION, 'assay', (key) => IMPLEMENTATION_KEYS.includes(key))
          : read(at, VARIANT, 'assay');
      if (own && !wanted) at.error('binding', 'A variant needs a name under `variant`.');
      if (wanted && name !== wanted) at.error('binding', `Another variant is called \`${wanted}\`.`, title.span);
      const { cost, precision, determinism } = section;
      return { written: own && { cost, precision, determinism, ...own }, ...readParts(own, at, context) };
    });
    return { written, variant: { name, span: title.span, revision: '', ...parts, diagnostics } };
  });
}

type Parts = Omit<Variant, 'name' | 'span' | 'revision' | 'diagnostics'>;

function readParts(own: WrittenVariant | undefined, at: Field, context: SectionContext): Parts {
  const { section, root } = context;
  const { maxUlp, maxRelative, maxAbsolute, bitStable } = lowerPrecision(own?.precision ?? section.precision);
  const claimed = (own?.precision ? at : root).at('precision');
  const precision = { maxUlp, maxRelative, maxAbsolute, span: claimed.node ? claimed.span : null };
  const determinism = (own?.determinism ? at : root).at('determinism');
  const repeatable = repeatableBy(determinism, bitStable ? claimed : null);
  if (!own) {
    const nothing = { steps: [], includes: [], scratch: [], layouts: new Map(), tune: [], where: [], dtypes: null };
    return { ...nothing, subgroupSizes: null, dynamic: [], precision, repeatable, cost: context.cost };
  }

  if (own.precision || own.determinism) checkDeterminism({ ...section, ...own }, at, 'assay');
  const names = new Map(context.names);
  const tune = readTune(own, at.at('tune'), names);
  const scope = exprScopeOf(names);
  const cost = own.cost ? readCost(own.cost, at.at('cost'), 'assay') : context.cost;
  // A cost that cannot be worked out loses the rates, and nothing else.
  for (const expr of [cost.flops, cost.bytesMoved]) if (expr) checkNames(expr, scope, at, 'warn');
  const scratch = readScratchBuffers(at.at('scratch'), names);
  return {
    steps: readSteps(at, names, variantDefines(at, context.defines)),
    includes: at.itemsAt('include').flatMap((item) => fileRef(item.text!.trim(), 'wgsl', item) ?? []),
    scratch,
    layouts: readLayouts(own, at.at('layouts'), names),
    tune,
    where: own.where ? readExprs(at.at('where'), scope) : [],
    dtypes: readDtypes(own, at.at('dtypes'), context.dtypes),
    subgroupSizes: readSubgroupSizes(own, at.at('subgroup_sizes')),
    dynamic: [...new Set([...context.dynamic, ...(own.dynamic ? readDynamic(at.at('dynamic'), names) : [])])],
    precision,
    repeatable,
    cost,
  };
}

function repeatableBy({ text, span }: Field, stable: Field | null): Variant['repeatable'] {
  if (text === 'bitwise' || text === 'same_hardware_bitwise') return { anyHardware: text === 'bitwise', span };
  return stable && { anyHardware: false, span: stable.span };
}

function readTune({ tune }: WrittenVariant, at: Field, names: Names): Variant['tune'] {
  const lists = at.entries().flatMap(([name, field]) => {
    declare(names, name, 'a tune value', field, field.keySpan);
    const values = tune?.get(name)?.map(Number) ?? field.error('binding', `\`${name}\` must list at least one item.`);
    return values ? { name, values: [...new Set(values)], span: field.keySpan } : [];
  });
  const count = lists.reduce((product, { values }) => product * values.length, 1);
  if (count <= LIMITS.tuneCombinations) return lists;
  at.error('binding', `These lists make ${count} combinations, and at most ${LIMITS.tuneCombinations} are allowed.`);
  return [];
}

export function readDynamic(at: Field, names: Names): string[] {
  const known = [...names].flatMap(([name, what]) => (what === DIM || what === PARAM ? name : []));
  return at.items().flatMap((item) => {
    const name = item.text?.trim() ?? '';
    if (known.includes(name)) return name;
    const is = names.has(name)
      ? `is ${names.get(name)}, and only a dim or a param can be dynamic`
      : 'is no dim or param';
    item.unknown('binding', `\`${name}\` ${is}.`, name, known);
    return [];
  });
}

function readSubgroupSizes({ subgroup_sizes: sizes }: WrittenVariant, at: Field): number[] | null {
  if (!sizes) return null;
  const stray = sizes.findIndex((size) => !SUBGROUP_SIZES.includes(size));
  if (stray < 0) return [...new Set(sizes)];
  at.at(stray).error('binding', `A subgroup size is a power of two from 4 to 128, and ${sizes[stray]} is not.`);
  return null;
}

/** Null after a mistake too, so that the variant has results in which to show it. */
function readDtypes(own: WrittenVariant, at: Field, known: string[]): string[] | null {
  const dtypes = own.dtypes?.map((dtype) => dtype.toUpperCase()) ?? null;
  const stray = dtypes?.find((dtype) => !known.includes(dtype));
  if (stray === undefined) return dtypes;
  const message = `\`${stray}\` is not a dtype of the first input.`;
  at.at(dtypes!.indexOf(stray)).unknown('binding', message, stray, known);
  return null;
}
