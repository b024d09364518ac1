import { error } from '../../base/diagnostic.ts';
import { listed } from '../../base/suggest.ts';
import type { Field } from '../field.ts';
import type { Case, Operand, Param } from '../kernel.ts';
import { LIMITS } from '../limits.ts';
import { paramNeeds } from '../params.ts';
import { read } from '../read.ts';
import { numberAt, readInput, readOutput, readPlacement } from './data.ts';
import { membersUnder } from './elements.ts';
import { lacksDims } from './file-dims.ts';
import { declare, DIM, distinguisher, exprScopeOf } from './names.ts';
import type { Signature } from './operands.ts';
import { apart } from './parts.ts';
import { CASE } from './schema.ts';

/** A case as written, before its sweep is expanded. */
interface WrittenItem extends Pick<
  Case,
  'extraDims' | 'unsettled' | 'params' | 'inputs' | 'placements' | 'outputs' | 'seed' | 'reference' | 'explicit'
> {
  dims: Map<string, number[]>;
}

const UNNAMED = 'default';

function empty(): WrittenItem {
  return { dims: new Map(), params: new Map(), inputs: new Map(), placements: new Map(), outputs: new Map(), seed: 1 };
}

export function readCases(list: Field, signature: Signature, variants: string[]): Case[] {
  const items = list.items();
  if (items.length === 0) return [onlyCase(list, signature)];
  const distinguish = distinguisher();
  const cases: Case[] = [];
  items.forEach((item, index) => {
    // Each case still to come keeps room for one.
    const room = LIMITS.cases - cases.length - (items.length - index - 1);
    const [{ dims: lists, ...rest }, diagnostics] = apart(item, (at) => readItem(at, signature, variants, room));
    const title = item.at('name').text?.trim();
    const { span } = title ? item.at('name') : item;
    const swept = [...lists.keys()].filter((dim) => item.at('dims', dim).isList);
    const sweep = swept.length > 0 && { sweep: { name: title || null, dims: swept } };
    for (const dims of combinations(lists)) {
      const spell = (shown: string[]): string => shown.map((dim) => `${dim}=${dims.get(dim)}`).join(',');
      const unnamed = spell([...dims.keys()]) || (diagnostics.length > 0 ? `case ${index + 1}` : UNNAMED);
      const wanted = !title ? unnamed : swept.length > 0 ? `${title}[${spell(swept)}]` : title;
      const name = distinguish(wanted);
      // Unnamed cases may well share their dims, and differ in data or params.
      const twice = title && name !== wanted ? [error('binding', `Another case is called \`${wanted}\`.`, span)] : [];
      item.report(twice);
      const own = twice.length > 0 ? [...diagnostics, ...twice] : diagnostics;
      cases.push({ name, span, dims, ...sweep, ...rest, diagnostics: own });
    }
  });
  return cases;
}

function onlyCase(list: Field, { dims, params }: Signature): Case {
  const [, diagnostics] = apart(list, (at) => {
    const parts = [
      dims.length > 0 && `dims: { ${dims.map((dim) => `${dim}: 64`).join(', ')} }`,
      params.length > 0 && `params: { ${params.map(({ name }) => `${name}: 1`).join(', ')} }`,
    ].filter(Boolean);
    const free = listed([...dims, ...params.map(({ name }) => name)]);
    if (parts.length > 0)
      at.error('binding', `No case gives a value to ${free}. Add, say, \`cases: [{ ${parts.join(', ')} }]\`.`);
  });
  return { ...empty(), name: UNNAMED, span: list.span, dims: new Map(), standIn: true, diagnostics };
}

/** The first dim changes slowest. */
function combinations(lists: Map<string, number[]>): Map<string, number>[] {
  const rows = [...lists].reduce<[string, number][][]>(
    (rows, [dim, values]) => rows.flatMap((row) => values.map((value): [string, number][] => [...row, [dim, value]])),
    [[]],
  );
  return rows.map((row) => new Map(row));
}

function readItem(at: Field, signature: Signature, variants: string[], room: number): WrittenItem {
  const written = read(at, CASE, 'assay');
  if (!written) return empty();
  const { dims = new Map<string, number[]>(), seed = 1 } = written;
  const count = [...dims.values()].reduce((product, values) => product * values.length, 1);
  if (count > room) {
    at.at('dims').error('binding', `This sweep makes ${count} cases, and a section may have ${LIMITS.cases} in all.`);
    return empty();
  }

  const names = new Map(signature.names);
  const extraDims = [...dims.keys()].flatMap((name) => {
    if (signature.dims.includes(name)) return [];
    const field = at.at('dims', name);
    declare(names, name, DIM, field, field.keySpan);
    return names.get(name) === DIM ? { name, span: field.keySpan } : [];
  });
  const unset = signature.params.map(({ name }) => name).filter((name) => !written.params?.has(name));
  if (unset.length > 0)
    at.at('params').error('binding', `This case needs a value under \`params\` for ${listed(unset)}.`);

  const scope = exprScopeOf(names);
  const placements = signature.inputs.flatMap(({ name, shape }) => {
    const placement = readPlacement(at.at('inputs', name), shape.length, scope);
    return placement ? [[name, placement] as const] : [];
  });
  const item = {
    dims,
    extraDims,
    seed,
    ...(written.explicit && { explicit: true as const }),
    ...readReference(at.at('reference'), variants),
    placements: new Map(placements),
    params: readEach(at.at('params'), signature.params, 'param', readParam),
    inputs: readData(at.at('inputs'), signature.inputs, 'input', (field, { name }) =>
      readInput(field, scope, signature.dtypes.get(name)!),
    ),
    outputs: readData(at.at('outputs'), signature.outputs, 'output', readOutput),
  };
  const missing = signature.dims.filter((dim) => !dims.has(dim));
  if (missing.length === 0) return item;
  const hasFiles = [...item.inputs.values(), ...item.outputs.values()].some(({ kind }) => kind === 'file');
  if (hasFiles) return { ...item, unsettled: { dims: missing, span: at.at('dims').span } };
  at.at('dims').error('binding', lacksDims(missing));
  return item;
}

function readReference(at: Field, variants: string[]): Pick<Case, 'reference'> | undefined {
  const variant = at.text?.trim();
  if (variant === undefined) return undefined;
  if (variants.includes(variant)) return { reference: { kind: 'variant', variant, span: at.span } };
  return at.unknown(
    'binding',
    `A case's \`reference\` names a variant, and none is called \`${variant}\`.`,
    variant,
    variants,
  );
}

/** Reads a mapping whose keys must be the names of `declared`. */
function readEach<Declared extends { name: string }, Value>(
  mapping: Field,
  declared: Declared[],
  what: string,
  readOne: (field: Field, declared: Declared) => Value | undefined,
): Map<string, Value> {
  const values = new Map<string, Value>();
  const known = declared.map(({ name }) => name);
  for (const [name, field] of mapping.entries()) {
    const match = declared[known.indexOf(name)];
    if (!match) field.unknown('binding', `No ${what} is called \`${name}\`.`, name, known, 'error', field.keySpan);
    const value = match && field.node && readOne(field, match);
    if (value !== undefined) values.set(name, value);
  }
  return values;
}

/** The same for operands. What a member is given goes under a name such as `ps.pos`. */
function readData<Value>(
  mapping: Field,
  operands: Operand[],
  what: string,
  readOne: (field: Field, operand: Operand) => Value | undefined,
): Map<string, Value> {
  const values = readEach(mapping, operands, what, readOne);
  for (const operand of operands) {
    const at = mapping.at(operand.name);
    if (!operand.element && at.at('members').node)
      at.error('binding', `\`${operand.name}\` has no \`element\`, and so no members.`, at.at('members').keySpan);
    for (const [name, field] of membersUnder(at, `${operand.name}.`)) {
      const value = field.node && readOne(field, operand);
      if (value !== undefined) values.set(name, value);
    }
  }
  return values;
}

function readParam(field: Field, { name, kind }: Param): number | undefined {
  const value = kind === 'bool' && typeof field.value === 'boolean' ? Number(field.value) : numberAt(field);
  const needs = paramNeeds(kind, value);
  return needs ? field.error('binding', `\`${name}\` is of kind ${kind}: it needs ${needs}.`) : value;
}
