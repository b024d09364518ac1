// The drafted contract as text: its block, and prose that says what was guessed.
import { listed } from '../../base/suggest.ts';
import type { Numbers } from './numbers.ts';
import type { Operand, Pass, Role } from './operands.ts';
import { numberOf, textOf, type Poly } from './poly.ts';
import type { Settings } from './settings.ts';
import { FILE } from './source.ts';

export interface Sketch extends Numbers {
  kernel: string;
  operands: Operand[];
  passes: Pass[];
  /** The entry points do one job in different ways. Otherwise they are steps. */
  rivals: boolean;
  settings: Settings;
  /** Reserved words, by the names that took their place in the shader. */
  respelled: Map<string, string>;
}

/** Words that WGSL takes as names and a reference's argument list does not. */
const JAVASCRIPT = new Set(['in', 'function', 'void', 'arguments', 'eval', 'private']);

const list = (polys: Poly[]): string => `[${polys.map(textOf).join(', ')}]`;
const mapping = (pairs: [string, unknown][]): string => `{ ${pairs.map((pair) => pair.join(': ')).join(', ')} }`;
const nameOf = ({ name }: Operand, { respelled, settings }: Sketch): string => {
  const wanted = respelled.get(name) ?? (JAVASCRIPT.has(name) ? `${name}_data` : name);
  return wanted === name || wanted === 'null' ? name : settings.fresh(wanted);
};
const outputName = (operand: Operand, sketch: Sketch): string =>
  operand.role === 'in place' ? sketch.settings.fresh(`${nameOf(operand, sketch)}_out`) : nameOf(operand, sketch);
const isInput = ({ role }: Operand): boolean => role === 'input' || role === 'in place';

/** Its range is declared, since on a scale of its own a brighter picture would look the same. */
const isColour = ({ dtype, shape }: Operand): boolean =>
  dtype === 'F32' && shape.length === 3 && [3, 4].includes(numberOf(shape[2]!) ?? 0);
const rangeOf = (operand: Operand): string => (isColour(operand) ? ', range: [0, 1]' : '');

function implementation(sketch: Sketch): string[] {
  const { operands, passes, params, settings, rivals } = sketch;
  const bind: [string, string][] = [
    ...operands.map((one): [string, string] => [one.name, nameOf(one, sketch)]).filter(([a, b]) => a !== b),
    ...[...settings.bind].map(([name, values]): [string, string] => [name, `[${values.join(', ')}]`]),
    ...params.filter(({ abstract }) => abstract).map(({ name }): [string, string] => [name, name]),
  ];
  const entry = ({ entry, unit, counts }: Pass): string[] => [
    `entry_point: ${FILE}${passes.length > 1 ? `::${entry}` : ''}`,
    `${unit}: ${list(counts)}`,
    ...(bind.length > 0 ? [`bind: ${mapping(bind)}`] : []),
  ];
  const item = (lines: string[]): string[] => lines.map((line, i) => (i === 0 ? '  - ' : '    ') + line);
  const tune =
    settings.tune.size > 0 ? [`tune: ${mapping([...settings.tune].map(([name, value]) => [name, `[${value}]`]))}`] : [];
  if (rivals) return passes.flatMap((pass) => item([`variant: ${pass.entry}`, ...entry(pass), ...tune]));
  return item(['variant: in_order', ...tune, 'steps:', ...passes.flatMap((pass) => item(entry(pass)))]);
}

function block(sketch: Sketch): string[] {
  const { operands, dims, params, settings } = sketch;
  const inputs = operands
    .filter(isInput)
    .map((one) => `name: ${nameOf(one, sketch)}, dtypes: [${one.dtype}], shape: ${list(one.shape)}${rangeOf(one)}`);
  if (inputs.length === 0) inputs.push(`name: ${settings.fresh('unused')}, dtypes: [F32], shape: []`);
  const outputs = operands
    .filter(({ role }) => role !== 'input')
    .map((one) => {
      const name = nameOf(one, sketch);
      if (one.role === 'in place')
        return `name: ${outputName(one, sketch)}, aliasing: in_place(${name})${rangeOf(one)}`;
      const zeroed = one.role === 'output' ? '' : `, aliasing: accumulate(${name})`;
      return `name: ${name}, dtype_rule: fixed(${one.dtype}), shape: ${list(one.shape)}${rangeOf(one)}${zeroed}`;
    });
  const values = params.map(({ name, kind, value }): [string, unknown] => [
    name,
    kind === 'bool' ? value !== 0 : Number(value.toPrecision(kind === 'f32' ? 7 : 10)),
  ]);
  return [
    `kernel: ${sketch.kernel}`,
    'accept:',
    '  inputs:',
    ...inputs.map((one) => `    - { ${one} }`),
    ...(params.length > 0 ? ['  op_params:', '    fields:'] : []),
    ...params.map(({ name, kind }) => `      ${name}: { kind: ${kind} }`),
    'return:',
    '  outputs:',
    ...outputs.map((one) => `    - { ${one} }`),
    'cases:',
    '  - name: first',
    ...(dims.size > 0 ? [`    dims: ${mapping([...dims])}`] : []),
    ...(params.length > 0 ? [`    params: ${mapping(values)}`] : []),
    'variants:',
    ...implementation(sketch),
  ];
}

const ROLES: Record<Role, string> = {
  input: 'Only read, so inputs, filled with random numbers',
  output: 'Only written, so outputs',
  patchy:
    'Outputs that may not be written everywhere, so they start at zero (remove `aliasing` to have every element checked for a store)',
  atomic: 'Atomics, so outputs that start at zero',
  'in place': 'Read and written, so inputs that an output replaces in place',
};

function guesses(sketch: Sketch): string[] {
  const { operands, passes, dims, params, settings, respelled } = sketch;
  const about = (lead: string, names: Iterable<string>): string[] =>
    [...names].length > 0 ? [`${lead}: ${listed(names)}.`] : [];
  const those = (test: (operand: Operand) => boolean): string[] =>
    operands.filter(test).map((one) => nameOf(one, sketch));
  const entries = passes.length > 1 ? passes.map(({ entry }) => entry) : [];
  return [
    ...Object.entries(ROLES).flatMap(([role, lead]) =>
      about(
        lead,
        those((one) => one.role === role),
      ),
    ),
    ...(operands.some(isInput)
      ? []
      : ['The shader reads no buffer. A contract needs an input, so it has an unused one.']),
    'Shapes and the launch follow the indices and the checks of bounds.',
    ...about(
      'Nothing in the code shows the size of',
      those(({ blind }) => blind),
    ),
    ...about(
      'The last axis spans one vector or struct, with any padding',
      those(({ inner }) => inner.length > 0),
    ),
    ...about(
      'Structs of several types, whose bits are all shown as one dtype',
      those(({ mixed }) => mixed),
    ),
    ...about('Shaped like colour pictures, so given a `range` from black to white', those(isColour)),
    ...about('Dims, with made-up sizes', dims.keys()),
    ...about(
      'Params, with values from their defaults or their names',
      params.map(({ name }) => name),
    ),
    ...about('Given a list of values by `bind`', settings.bind.keys()),
    ...about('Needed as constants, so tune values', settings.tune.keys()),
    ...about(
      sketch.rivals
        ? 'Entry points that write the same outputs, so variants'
        : 'Entry points that run as steps, in the order written',
      entries,
    ),
    ...about('Reserved words of WGSL, which the shader now spells with a `_` after them', respelled.values()),
  ];
}

export function contractText(sketch: Sketch): string {
  const { operands, dims, params } = sketch;
  const outputs = operands.filter(({ role }) => role !== 'input').map((one) => outputName(one, sketch));
  const names = [
    ...operands.filter(isInput).map((one) => nameOf(one, sketch)),
    ...outputs,
    ...dims.keys(),
    ...params.map(({ name }) => name),
  ];
  return `# ${sketch.kernel}

Drafted from \`${FILE}\`. A shader does not say how it is meant to be run, so check the guesses below.

\`\`\`fkc
${block(sketch).join('\n')}
\`\`\`

## What was guessed

${guesses(sketch)
  .map((line) => `- ${line}`)
  .join('\n')}

The Inputs panel has sliders for dims and params, and takes a .npy file or an image for each input.

## To have it verified

Until something says what is right, the result is \`unverified\`. Add the line \`reference: reference.js\` to the block,
and a file of that name which fills the outputs. Each operand is a flat, row-major array.

\`\`\`js
export default function ({ ${names.join(', ')} }) {
  for (let i = 0; i < ${outputs[0]}.length; i++) ${outputs[0]}[i] = 0; // Put the right value here.
}
\`\`\`
`;
}
