// The drafted contract as text: its block, and prose that says what was guessed.
import { listed } from '../base/suggest.ts';
import { blockOf, isColour, isInput, operandName, outputName, type Sketch } from './block.ts';
import type { InferredOperand, OperandRole } from './operands.ts';
import { DRAFT_FILE } from './source.ts';

const ROLES: Record<OperandRole, string> = {
  input: 'Only read, so inputs, filled with random numbers',
  output: 'Only written, so outputs',
  patchy:
    'Outputs that may not be written everywhere, so they start at zero (remove `aliasing` to have every element checked for a store)',
  atomic: 'Atomics, so outputs that start at zero',
  'in place': 'Read and written, so inputs that an output replaces in place',
};

function guesses(sketch: Sketch): string[] {
  const { operands, passes, dims, params, settings, respelled } = sketch;
  const about = (lead: string, [...names]: Iterable<string>): string[] =>
    names.length > 0 ? [`${lead}: ${listed(names)}.`] : [];
  const those = (lead: string, test: (operand: InferredOperand) => boolean): string[] => {
    const names = operands.filter(test).map((one) => operandName(one, sketch));
    return about(lead, names);
  };
  const paramNames = (flag: boolean): string[] => params.filter((one) => one.flag === flag).map(({ name }) => name);
  const entries = passes.length > 1 ? passes.map(({ entry }) => entry) : [];
  return [
    ...Object.entries(ROLES).flatMap(([role, lead]) => those(lead, (one) => one.role === role)),
    ...(operands.some(isInput)
      ? []
      : ['The shader reads no buffer. A contract needs an input, so it has an unused one.']),
    'Shapes and the launch follow the indices and the checks of bounds.',
    ...those('Nothing in the code shows the size of', ({ blind }) => blind),
    ...those('The last axis spans one vector or struct, with any padding', ({ inner }) => inner.length > 0),
    ...those('Structs of several types, whose bits are all shown as one dtype', ({ mixed }) => mixed),
    ...those('Shaped like colour pictures, so given a `range` from black to white', isColour),
    ...about('Dims, unequal and as ragged as the shader seems to allow, with made-up sizes', dims.keys()),
    ...about('Params, with distinct values from their defaults or their names', paramNames(false)),
    ...about('Flags, which are on in the first case and off in the second', paramNames(true)),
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
    ...operands.filter(isInput).map((one) => operandName(one, sketch)),
    ...outputs,
    ...dims.keys(),
    ...params.map(({ name }) => name),
  ];
  return `# ${sketch.kernel}

Drafted from \`${DRAFT_FILE}\`. A shader does not say how it is meant to be run, so check the guesses below.

\`\`\`fkc
${blockOf(sketch)}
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

## To tune it

Put a name in place of a number in the shader, as in \`@workgroup_size(SIZE)\`, and give the variant its values:
\`tune: { SIZE: [32, 64, 128] }\`. Then press Tune. Only what is verified is tuned, so the reference comes first.
`;
}
