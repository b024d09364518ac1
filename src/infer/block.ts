// The block of a drafted contract.
import { inline } from '../contract/edit/editing.ts';
import type { Numbers } from './numbers.ts';
import type { InferredOperand, InferredPass } from './operands.ts';
import { numberOf, textOf, type Poly } from './poly.ts';
import type { Settings } from './settings.ts';
import { DRAFT_FILE } from './source.ts';

export interface Sketch extends Numbers {
  kernel: string;
  operands: InferredOperand[];
  passes: InferredPass[];
  /** The entry points do one job in different ways. Otherwise they are steps. */
  rivals: boolean;
  settings: Settings;
  /** Reserved words, by the names that took their place in the shader. */
  respelled: Map<string, string>;
}

/** Words that WGSL takes as names and a reference's argument list does not. */
const JAVASCRIPT = new Set(['in', 'function', 'void', 'arguments', 'eval', 'private']);

const list = (polys: Poly[]): unknown[] => polys.map((poly) => numberOf(poly) ?? textOf(poly));
export const operandName = ({ name }: InferredOperand, { respelled, settings }: Sketch): string => {
  const wanted = respelled.get(name) ?? (JAVASCRIPT.has(name) ? `${name}_data` : name);
  return wanted === name || wanted === 'null' ? name : settings.fresh(wanted);
};
export const outputName = (operand: InferredOperand, sketch: Sketch): string =>
  operand.role === 'in place'
    ? sketch.settings.fresh(`${operandName(operand, sketch)}_out`)
    : operandName(operand, sketch);
export const isInput = ({ role }: InferredOperand): boolean => role === 'input' || role === 'in place';

/** Its range is declared, since on a scale of its own a brighter picture would look the same. */
export const isColour = ({ dtype, shape }: InferredOperand): boolean =>
  dtype === 'F32' && shape.length === 3 && [3, 4].includes(numberOf(shape[2]!) ?? 0);
const rangeOf = (operand: InferredOperand): number[] | undefined => (isColour(operand) ? [0, 1] : undefined);

function implementation(sketch: Sketch): string[] {
  const { operands, passes, params, settings, rivals } = sketch;
  const bind = new Map<string, unknown>([
    ...operands.map((one) => [one.name, operandName(one, sketch)] as const).filter(([a, b]) => a !== b),
    ...settings.bind,
    ...params.filter(({ abstract }) => abstract).map(({ name }) => [name, name] as const),
  ]);
  const entry = ({ entry, unit, counts }: InferredPass): string[] => [
    `entry_point: ${DRAFT_FILE}${passes.length > 1 ? `::${entry}` : ''}`,
    `${unit}: ${inline(list(counts))}`,
    ...(bind.size > 0 ? [`bind: ${inline(bind)}`] : []),
  ];
  const item = (lines: string[]): string[] => lines.map((line, i) => (i === 0 ? '  - ' : '    ') + line);
  const lists = new Map([...settings.tune].map(([name, value]) => [name, [value]]));
  const tune = lists.size > 0 ? [`tune: ${inline(lists)}`] : [];
  if (rivals) return passes.flatMap((pass) => item([`variant: ${inline(pass.entry)}`, ...entry(pass), ...tune]));
  return item(['variant: in_order', ...tune, 'steps:', ...passes.flatMap((pass) => item(entry(pass)))]);
}

export function blockOf(sketch: Sketch): string {
  const { operands, dims, params, settings } = sketch;
  const inputs: object[] = operands.filter(isInput).map((one) => {
    return { name: operandName(one, sketch), dtypes: [one.dtype], shape: list(one.shape), range: rangeOf(one) };
  });
  if (inputs.length === 0) inputs.push({ name: settings.fresh('unused'), dtypes: ['F32'], shape: [] });
  const outputs = operands
    .filter(({ role }) => role !== 'input')
    .map((one) => {
      const [name, range] = [operandName(one, sketch), rangeOf(one)];
      if (one.role === 'in place') return { name: outputName(one, sketch), aliasing: `in_place(${name})`, range };
      const aliasing = one.role === 'output' ? undefined : `accumulate(${name})`;
      return { name, dtype_rule: `fixed(${one.dtype})`, shape: list(one.shape), range, aliasing };
    });
  const caseOf = (title: string, flagsOn: boolean): string[] => {
    const values = params.map(({ name, kind, value, flag }): [string, unknown] => {
      if (kind === 'bool') return [name, flagsOn];
      return [name, flag ? Number(flagsOn) : Number(value.toPrecision(kind === 'f32' ? 7 : 10))];
    });
    return [
      `  - name: ${title}`,
      ...(dims.size > 0 ? [`    dims: ${inline(dims)}`] : []),
      ...(params.length > 0 ? [`    params: ${inline(new Map(values))}`] : []),
    ];
  };
  return [
    `kernel: ${inline(sketch.kernel)}`,
    'accept:',
    '  inputs:',
    ...inputs.map((one) => `    - ${inline(one)}`),
    ...(params.length > 0 ? ['  op_params:', '    fields:'] : []),
    ...params.map(({ name, kind }) => `      ${inline(name)}: { kind: ${kind} }`),
    'return:',
    '  outputs:',
    ...outputs.map((one) => `    - ${inline(one)}`),
    'cases:',
    ...caseOf('first', true),
    ...(params.some(({ flag }) => flag) ? caseOf('flags_off', false) : []),
    'variants:',
    ...implementation(sketch),
  ].join('\n');
}
