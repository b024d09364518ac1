// A section's inputs, outputs and params, and the dims that their shapes bring in.
import { replacement } from '../../base/diagnostic.ts';
import { capture } from '../../base/outcome.ts';
import { namesOf, spanOfTerm, termsOf, type Expr } from '../expr.ts';
import { outputsAndSlots, type DtypeCombination } from '../fanout.ts';
import type { Field } from '../field.ts';
import type { Input, Operand, Output, Param } from '../kernel.ts';
import { claimOf } from '../layout.ts';
import { LIMITS } from '../limits.ts';
import { limitsOf } from '../params.ts';
import { checkDtype } from '../validate.ts';
import { DTYPE_RULES, PARAM_KINDS, parseRule } from '../vocabulary.ts';
import { checkIntegerRange, readClamp } from './data.ts';
import { elementSourceOf, readElement, readMembers } from './elements.ts';
import { AN_INPUT, AN_OUTPUT, checkNames, declare, DIM, exprScopeOf, PARAM, readExprs, type Names } from './names.ts';
import { readScript } from './parts.ts';
import { linkRows, readRows } from './rows.ts';
import type { WrittenKernel } from './schema.ts';
import { readTexture } from './textures.ts';

export interface Signature {
  inputs: Input[];
  outputs: Output[];
  params: Param[];
  /** The names in the shapes, to which each case gives values. */
  dims: string[];
  /** By input, every dtype that it takes. A struct has none. */
  dtypes: Map<string, string[]>;
  names: Names;
}

const SHAPE_RULES = ['same_as', 'broadcast', 'matmul'] as const;

export function readSignature(section: WrittenKernel, root: Field, passes: DtypeCombination[]): Signature {
  const names: Names = new Map();
  const dtypes: Signature['dtypes'] = new Map();
  const inputs = (section.accept?.inputs ?? []).map(({ optional = false, layout }, i): Input => {
    const at = root.at('accept', 'inputs', i);
    const element = readElement(at, ['dtypes', 'dtype_class']);
    const taken = element ? [] : passes.flatMap((pass) => pass.inputs[i] ?? []);
    const operand = { ...readOperand(at, AN_INPUT, names, taken), ...readMembers(at, element) };
    dtypes.set(operand.name, taken);
    if (!operand.shape)
      at.error('MissingRequiredField', 'An input needs a `shape`, such as `[len]`, or `[]` for a scalar.');
    if (optional && names.has(operand.name)) declare(names, `has_${operand.name}`, "an optional input's flag", at);
    return {
      ...operand,
      shape: operand.shape ?? [],
      optional,
      layout: claimOf(layout),
      generate: readScript(at.at('generate')),
    };
  });

  const outputs: Output[] = [];
  const fields = outputsAndSlots(section.return, root).map(([, at]) => at);
  for (const [i, at] of fields.entries()) {
    const source = inputs.find(({ name }) => name === elementSourceOf(at));
    const element = readElement(at, ['dtype_rule']) ?? source?.element;
    const taken = element ? [] : passes.flatMap((pass) => pass.outputs[i] ?? []);
    const operand = { ...readOperand(at, AN_OUTPUT, names, taken), ...readMembers(at, element) };
    const start = readStart(at.at('aliasing'), operand.name, inputs, outputs);
    const host = inputs.find(({ name }) => start.kind === 'input' && name === start.input);
    if (host?.texture) operand.texture ??= host.texture;
    const shapeRule = operand.shape ? null : readShapeRule(at.at('shape_rule'), inputs, start);
    outputs.push({ ...operand, shapeRule, start, ...readRows(at) });
    const shared = inputs.findIndex(({ name }) => start.kind === 'input' && name === start.input);
    checkOutputDtype(at.at('dtype_rule'), passes, i, shared);
  }
  linkRows(
    outputs,
    fields,
    outputs.map((_, i) => passes.flatMap((pass) => pass.outputs[i] ?? [])),
  );

  const params = root
    .at('accept', 'op_params', 'fields')
    .entries()
    .map(([name, at]) => readParam(name, at, names));
  const extents = [...inputs, ...outputs].flatMap(({ shape }) => shape ?? []);
  const dims = declareDims(extents, root, names);
  const generator = inputs.find(({ generate }) => generate)?.generate;
  if (generator && names.has('random'))
    root.error(
      'binding',
      `\`random\` is ${names.get('random')}, and \`generate\` needs that name. Rename it.`,
      generator.file.span,
    );
  return { inputs, outputs, params, dims, dtypes, names };
}

function readOperand(at: Field, what: string, names: Names, dtypes: string[]): Operand {
  const [name, shape, range] = [at.at('name'), at.at('shape'), at.at('range')];
  if (name.text === undefined) at.error('MissingRequiredField', 'An operand needs a `name`.');
  else declare(names, name.text, what, name);
  const [lo, hi] = readExprs(range);
  if (lo && hi) checkIntegerRange(range, [lo, hi], dtypes);
  const extents = shape.node ? readExprs(shape) : null;
  return {
    name: name.text ?? '',
    span: name.span,
    shape: extents,
    ...readTexture(at, extents, dtypes),
    range: lo && hi ? [lo, hi] : null,
    clamp: readClamp(at.at('clamp')),
  };
}

function readParam(name: string, at: Field, names: Names): Param {
  declare(names, name, PARAM, at, at.keySpan);
  const written = at.at('kind').text ?? '';
  const kind = PARAM_KINDS.find((known) => known === written.toLowerCase());
  if (!kind) at.at('kind').unknown('binding', `\`${name}\` needs a \`kind\` that runs.`, written, PARAM_KINDS);
  const [lo, hi] = readExprs(at.at('range'));
  const param: Param = { name, kind: kind ?? 'f32', span: at.keySpan, range: lo && hi ? [lo, hi] : null };
  checkParamRange(param, at.at('range'));
  return param;
}

function checkParamRange(param: Param, at: Field): void {
  const { name, kind, range } = param;
  if (!range) return;
  if (range.some((end) => namesOf(end).includes(name)))
    return at.error('binding', `The \`range\` of \`${name}\` cannot depend on \`${name}\` itself.`);
  // An end that has a name in it varies with the case.
  const limits = capture(() => limitsOf(param, new Map())!);
  if (!limits.ok) return;
  const [least, most] = limits.value;
  const written = `\`[${range[0].text}, ${range[1].text}]\``;
  if (!(least <= most))
    at.error('binding', `${written} holds no value of kind ${kind}. Write \`[lo, hi]\`, where \`hi\` is left out.`);
  else if (kind !== 'f32' && least === 0 && most === 0)
    at.error(
      'binding',
      `The upper end is left out, so of kind ${kind} ${written} holds only 0. Write \`[0, 2]\` for 0 and 1.`,
      at.span,
      replacement(range[1].span, '2'),
    );
}

function findInput(name: string, inputs: Input[], at: Field): Input | undefined {
  const known = inputs.map((input) => input.name);
  return inputs[known.indexOf(name)] ?? at.unknown('binding', `No input is called \`${name}\`.`, name, known);
}

function readStart(at: Field, output: string, inputs: Input[], earlier: Output[]): Output['start'] {
  const { name: rule, args } = parseRule(at.text ?? 'none');
  const target = args.join();
  if (rule.toLowerCase() === 'none') return { kind: 'poison' };
  if (rule === 'accumulate' && (target === output || target === '')) return { kind: 'zero' };
  if ((rule !== 'in_place' && rule !== 'accumulate') || target === '') {
    const message = `\`aliasing\` must be \`none\`, \`in_place(input)\` or \`accumulate(${output})\`.`;
    at.malformed('binding', message, rule, ['none', 'in_place', 'accumulate']);
    return { kind: 'poison' };
  }
  // Accumulating into an input starts from its values, which is to work in place.
  if (findInput(target, inputs, at)?.optional)
    at.error('binding', `\`${target}\` is optional, so an output cannot take its place.`);
  if (earlier.some(({ start }) => start.kind === 'input' && start.input === target))
    at.error('binding', `Another output already takes the place of \`${target}\`.`);
  return { kind: 'input', input: target };
}

function readShapeRule(at: Field, inputs: Input[], start: Output['start']): Output['shapeRule'] {
  const { text, span } = at;
  if (text === undefined) {
    if (start.kind === 'input') return { rule: 'same_as', of: [start.input], span };
    at.error('MissingRequiredField', 'An output needs a `shape` or a `shape_rule`.');
    return null;
  }
  const { name, args } = parseRule(text);
  const rule = SHAPE_RULES.find((known) => known === name);
  if (!rule || !(rule === 'broadcast' ? args.length >= 2 : args.length === (rule === 'matmul' ? 2 : 1))) {
    const message = `\`${text}\` cannot be evaluated. Use \`same_as(x)\`, \`broadcast(a, b)\` or \`matmul(a, b)\`, or give a \`shape\`.`;
    at.malformed('binding', message, name, SHAPE_RULES);
    return null;
  }
  for (const arg of args) findInput(arg, inputs, at);
  return { rule, of: args, span };
}

/** `shared` is the index of the input that this output overwrites, or -1. */
function checkOutputDtype(at: Field, passes: DtypeCombination[], index: number, shared: number): void {
  const dtype = passes[0]!.outputs[index];
  if (!at.node) return;
  if (dtype === undefined)
    at.malformed(
      'binding',
      '`dtype_rule` must be `passthrough(input)` or `fixed(DTYPE)`.',
      parseRule(at.text!).name,
      DTYPE_RULES,
    );
  else if (shared >= 0 && passes.some((pass) => pass.outputs[index] !== pass.inputs[shared]))
    at.error('binding', "An output that takes an input's place must have its dtype.");
  else if (at.text!.includes('fixed')) checkDtype(dtype, at, 'FdxTokenNotInTable');
}

/** Every plain name in a shape is a dim, unless it is a param or built in. */
function declareDims(extents: Expr[], root: Field, names: Names): string[] {
  const known = exprScopeOf(names);
  // In a shape, `n` cannot be the count of the elements that the shapes decide.
  if (names.get('n') !== PARAM) known.delete('n');
  const dims = new Set<string>();
  for (const extent of extents) {
    for (const term of termsOf(extent.tree)) {
      if (term.kind !== 'name' || known.has(term.name) || term.name.includes('.')) continue;
      if (dims.size === LIMITS.names) {
        root.error('LimitExceeded', `A section may have at most ${LIMITS.names} dims.`, extent.span);
        return [...dims];
      }
      declare(names, term.name, DIM, root, spanOfTerm(extent, term));
      dims.add(term.name);
      known.add(term.name);
    }
    checkNames(extent, known, root);
  }
  return [...dims];
}
