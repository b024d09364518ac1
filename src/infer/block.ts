// The block of a drafted contract.
import { inline } from '../contract/edit/editing.ts';
import { GENERATOR_FILE, generatorName, isGenerated } from './generator.ts';
import { isColour, type InferredOperand, type InferredPass } from './operands.ts';
import { numberOf, textOf, type Poly } from './poly.ts';
import { dimsOf, isInput, operandName, outputName, paramsOf, type Sketch } from './sketch.ts';

const SUBGROUP_SIZES = [4, 8, 16, 32, 64, 128];

const list = (polys: Poly[]): unknown[] => polys.map((poly) => numberOf(poly) ?? textOf(poly));
const item = (lines: string[]): string[] => lines.map((line, i) => (i === 0 ? '  - ' : '    ') + line);
const keyed = (keys: object): string[] =>
  Object.entries(keys).flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${inline(value)}`));
const unlessEmpty = <T>(entries: (readonly [string, T])[]): Map<string, T> | undefined =>
  entries.length > 0 ? new Map(entries) : undefined;

function inputOf(operand: InferredOperand, sketch: Sketch): object {
  const { dtype, shape, element, texture, data } = operand;
  const ranged = [...data].filter(([, one]) => Array.isArray(one) && !isGenerated(operand));
  const own = data.get('') ?? (isColour(operand) ? [0, 1] : undefined);
  return {
    name: operandName(operand, sketch),
    dtypes: element ? undefined : [dtype],
    element: element?.name,
    shape: list(shape),
    texture: texture?.format,
    range: Array.isArray(own) ? own : undefined,
    members: element && unlessEmpty(ranged.map(([path, range]) => [path, { range }])),
    generate: isGenerated(operand) ? `${GENERATOR_FILE}::${generatorName(operand, sketch)}` : undefined,
  };
}

function outputOf(operand: InferredOperand, sketch: Sketch): object {
  const { role, dtype, shape, element, texture } = operand;
  const name = operandName(operand, sketch);
  const range = isColour(operand) ? [0, 1] : undefined;
  if (role === 'in place')
    return { name: outputName(operand, sketch), texture: texture?.format, aliasing: `in_place(${name})`, range };
  return {
    name,
    dtype_rule: element ? undefined : `fixed(${dtype})`,
    element: element?.name,
    shape: list(shape),
    texture: texture?.format,
    range,
    aliasing: role === 'output' ? undefined : `accumulate(${name})`,
  };
}

/** A `range` cannot hold just 0, so the case says that. */
function zerosOf(operand: InferredOperand): object | undefined {
  const { element, data } = operand;
  const paths = [...data].flatMap(([path, one]) => (one === 'zeros' ? path : []));
  if (paths.length === 0 || isGenerated(operand)) return undefined;
  return element ? { members: new Map(paths.map((path) => [path, { constant: 0 }])) } : { constant: 0 };
}

function caseOf(sketch: Sketch, name: string, flagsOn: boolean): string[] {
  const params = paramsOf(sketch).map(({ name, kind, value, flag }) => {
    const now = flag && !flagsOn ? 0 : value;
    return [name, kind === 'bool' ? now !== 0 : Number(now.toPrecision(kind === 'f32' ? 7 : 10))] as const;
  });
  const inputs = sketch.operands.filter(isInput).map((one) => [operandName(one, sketch), zerosOf(one)] as const);
  return item(
    keyed({
      name,
      dims: unlessEmpty(dimsOf(sketch).map(({ name, value }) => [name, value])),
      params: unlessEmpty(params),
      inputs: unlessEmpty(inputs.filter(([, zeros]) => zeros)),
    }),
  );
}

/** Where the host tells the shader the adapter's subgroup sizes, it is written for just those. */
function subgroupSizesOf({ source }: Sketch): number[] | undefined {
  const [least = 4, most = 128] = ['MIN_', 'MAX_'].map((end) => {
    const value = source.defines.get(`${end}SUBGROUP_SIZE`) ?? source.defines.get('SUBGROUP_SIZE');
    return parseInt(value ?? '') || undefined;
  });
  const sizes = SUBGROUP_SIZES.filter((size) => size >= least && size <= most);
  return sizes.length > 0 && sizes.length < SUBGROUP_SIZES.length ? sizes : undefined;
}

function variantsOf(sketch: Sketch): string[] {
  const { operands, passes, settings, rivals, source } = sketch;
  const bind: (readonly [string, unknown])[] = [
    ...operands.map((one) => [one.name, operandName(one, sketch)] as const).filter(([a, b]) => a !== b),
    ...sketch.bind,
    ...paramsOf(sketch).flatMap(({ name, abstract }) => (abstract ? [[name, name] as const] : [])),
  ];
  const step = ({ entry, unit, counts, keys = {} }: InferredPass): string[] => {
    const own = keyed({
      entry_point: source.file + (passes.length > 1 ? `::${entry}` : ''),
      [unit]: list(counts),
      bind: unlessEmpty([...bind, ...Object.entries(keys.bind ?? {})]),
    });
    return [
      ...(keys.then ? ['steps:', ...item(own), ...item(keyed(keys.then))] : own),
      ...keyed({ repeat: keys.repeat }),
    ];
  };
  const common = keyed({
    tune: unlessEmpty([...settings.tune].map(([name, value]) => [name, [value]])),
    subgroup_sizes: subgroupSizesOf(sketch),
  });
  if (rivals) return passes.flatMap((pass) => item([`variant: ${inline(pass.entry)}`, ...step(pass), ...common]));
  return item(['variant: in_order', ...common, 'steps:', ...passes.flatMap((pass) => item(step(pass)))]);
}

/** Any other spelling, such as `1.0` or `8u`, stays text. */
const defineOf = (value: string): unknown => [true, false, Number(value)].find((one) => String(one) === value) ?? value;

export function blockOf(sketch: Sketch): string {
  const { operands, settings, where, source } = sketch;
  const params = paramsOf(sketch);
  const inputs = operands.filter(isInput).map((one) => inputOf(one, sketch));
  if (inputs.length === 0) inputs.push({ name: settings.fresh('unused'), dtypes: ['F32'], shape: [] });
  return [
    `kernel: ${inline(sketch.kernel)}`,
    'accept:',
    '  inputs:',
    ...inputs.map((one) => `    - ${inline(one)}`),
    ...(params.length > 0 ? ['  op_params:', '    fields:'] : []),
    ...params.map(({ name, kind }) => `      ${inline(name)}: { kind: ${kind} }`),
    'return:',
    '  outputs:',
    ...operands.filter(({ role }) => role !== 'input').map((one) => `    - ${inline(outputOf(one, sketch))}`),
    ...keyed({
      defines: unlessEmpty([...source.defines].map(([name, value]) => [name, defineOf(value)])),
      where: where.length > 0 ? where : undefined,
    }),
    'cases:',
    ...caseOf(sketch, 'first', true),
    ...(params.some(({ flag }) => flag) ? caseOf(sketch, 'flags_off', false) : []),
    'variants:',
    ...variantsOf(sketch),
  ].join('\n');
}
