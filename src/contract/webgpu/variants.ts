import { checkDeterminism, lowerPrecision, readCost, readExpr, type Cost } from '../claims.ts';
import { bareName, type Expr } from '../expr.ts';
import type { Field } from '../field.ts';
import type { EntryStep, Variant } from '../kernel.ts';
import { LIMITS } from '../limits.ts';
import { read } from '../read.ts';
import { checkNames, declare, distinguisher, INPUT, OUTPUT, readExprs, scopeOf, type Names } from './names.ts';
import { apart, fileRef, refuseUnsupported, splitEntry } from './parts.ts';
import { IMPLEMENTATION_KEYS, VARIANT, type WrittenKernel, type WrittenVariant } from './schema.ts';

/** What a variant takes from its section. */
export interface Context {
  section: WrittenKernel;
  root: Field;
  cost: Cost;
  names: Names;
  /** Of the first input. */
  dtypes: string[];
}

export interface ReadVariant {
  /** Without its revision, which needs its files. */
  variant: Variant;
  /** With the section's claims where it makes none. Undefined where its keys could not be read. */
  written: WrittenVariant | undefined;
}

const UNSUPPORTED = ['steps', 'scratch', 'include', 'layouts'];

export function readVariants(context: Context): ReadVariant[] {
  const { root, section } = context;
  const listed = root.at('variants').items();
  const distinguish = distinguisher();
  return (listed.length > 0 ? listed : [root]).map((item, index) => {
    const title = item === root && !root.at('variant').node ? root.at('kernel') : item.at('variant');
    const wanted = title.text?.trim();
    const name = distinguish(wanted || `variant ${index + 1}`);
    const [{ written, ...parts }, problems] = apart(item, (at) => {
      const own = read(at, VARIANT, 'assay', item === root ? (key) => IMPLEMENTATION_KEYS.includes(key) : undefined);
      if (own && !wanted) at.error('binding', 'A variant needs a name under `variant`.');
      if (wanted && name !== wanted) at.error('binding', `Another variant is called \`${wanted}\`.`, title.span);
      const { cost, precision, determinism } = section;
      return { written: own && { cost, precision, determinism, ...own }, ...readParts(own, at, context) };
    });
    return { written, variant: { name, span: title.span, revision: '', ...parts, problems } };
  });
}

type Parts = Omit<Variant, 'name' | 'span' | 'revision' | 'problems'>;

function readParts(own: WrittenVariant | undefined, at: Field, context: Context): Parts {
  const { section, root } = context;
  const { maxUlp, maxRelative, maxAbsolute } = lowerPrecision(own?.precision ?? section.precision);
  const claimed = (own?.precision ? at : root).at('precision');
  const precision = { maxUlp, maxRelative, maxAbsolute, span: claimed.node ? claimed.span : null };
  if (!own) return { steps: [], tune: [], where: [], dtypes: null, precision, cost: context.cost };

  refuseUnsupported(at, UNSUPPORTED);
  if (own.precision || own.determinism) checkDeterminism({ ...section, ...own }, at, 'assay');
  const names = new Map(context.names);
  const tune = readTune(own, at.at('tune'), names);
  const scope = scopeOf(names);
  const cost = own.cost ? readCost(own.cost, at.at('cost'), 'assay') : context.cost;
  // A cost that cannot be worked out loses the rates, and nothing else.
  for (const expr of [cost.flops, cost.bytesMoved]) if (expr) checkNames(expr, scope, at, 'warn');
  // Its expressions may use what an unsupported key would declare.
  const supported = !UNSUPPORTED.some((key) => key in own);
  return {
    steps: supported ? readEntry(own, at, names, scope) : [],
    tune,
    where: own.where ? readExprs(at.at('where'), scope) : [],
    dtypes: readDtypes(own, at.at('dtypes'), context.dtypes),
    precision,
    cost,
  };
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

/** Null after a mistake too, so that the variant has results in which to show it. */
function readDtypes(own: WrittenVariant, at: Field, offered: string[]): string[] | null {
  const dtypes = own.dtypes?.map((dtype) => dtype.toUpperCase()) ?? null;
  const stray = dtypes?.find((dtype) => !offered.includes(dtype));
  if (stray === undefined) return dtypes;
  const message = `\`${stray}\` is not a dtype of the first input.`;
  at.at(dtypes!.indexOf(stray)).unknown('binding', message, stray, offered);
  return null;
}

function readEntry(own: WrittenVariant, at: Field, names: Names, scope: Set<string>): EntryStep[] {
  if (own.threads && own.workgroups) at.at('workgroups').error('binding', 'Give `threads` or `workgroups`, not both.');
  const unit = own.threads ? 'threads' : 'workgroups';
  const launch = own[unit] ? ({ unit, counts: readExprs(at.at(unit), scope), span: at.at(unit).span } as const) : null;

  const bind: EntryStep['bind'] = new Map();
  const operands = [...names].flatMap(([name, what]) => (what === INPUT || what === OUTPUT ? name : []));
  const bindable = new Set([...operands, ...scope]);
  for (const [name, field] of at.at('bind').entries()) {
    const value = field.isList ? readExprs(field, scope) : readBound(field, bindable, scope);
    if (value) bind.set(name, { value, span: field.keySpan });
  }

  const [path, entry = null] = splitEntry(own.entry_point ?? '');
  const file = path
    ? fileRef(path, 'wgsl', at.at('entry_point'))
    : at.at('entry_point').error('binding', 'A variant needs an `entry_point`: its .wgsl file.');
  return file ? [{ kind: 'entry', file, entry, launch, bind }] : [];
}

/** An operand, or an expression. */
function readBound(field: Field, bindable: Set<string>, scope: Set<string>): Expr | undefined {
  const expr = readExpr(field);
  if (!expr) return undefined;
  checkNames(expr, bareName(expr) === undefined ? scope : bindable, field);
  return expr;
}
