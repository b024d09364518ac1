// The drafted contract as text: its block, and prose that says what was guessed.
import { listed } from '../base/suggest.ts';
import { referenceStub } from '../contract/edit/add-reference.ts';
import { blockOf } from './block.ts';
import type { Fit, Repair } from './fit/fit.ts';
import type { Doubt } from './fit/pin.ts';
import { isColour, type InferredOperand, type OperandRole } from './operands.ts';
import { dimsOf, isInput, operandName, outputName, paramsOf, type Sketch } from './sketch.ts';
import type { Source } from './source/source.ts';

const ROLES: Record<OperandRole, string> = {
  input: 'Only read, so inputs, filled with random numbers',
  output: 'Only written, so outputs',
  patchy:
    'Outputs that may not be written everywhere, so they start at zero (remove `aliasing` to have every element checked for a store)',
  atomic: 'Atomics, so outputs that start at zero',
  'in place': 'Read and written, so inputs that an output replaces in place',
};

const OUTPUTS = {
  zero: 'every output was all zero',
  nan: 'most of the output was NaN or infinite',
  constant: 'the output was the same for any data',
};

const FAULTS: Record<string, string> = {
  'out-of-bounds': 'goes out of bounds',
  race: 'has a race',
  'loop-limit': 'does not end',
  'undefined-value': 'calls a function outside its domain',
};

const about = (lead: string, [...names]: Iterable<string>): string[] =>
  names.length > 0 ? [`${lead}: ${names.map((name) => `\`${name}\``).join(', ')}.`] : [];

function macroLines({ defines, given, template, toy, ...source }: Source): string[] {
  const spelled = (test: (name: string) => boolean): string[] =>
    [...defines].filter(([name]) => test(name)).map(([name, value]) => (value === 'true' ? name : `${name}=${value}`));
  return [
    ...(toy
      ? ["The shader is in compute.toys' dialect. Its launches are steps here, and the case is its first frame."]
      : []),
    ...source.edits,
    ...about(
      "Holes in a host's template, which are now macros",
      [...template.macros.values()].filter((name) => defines.has(name)),
    ),
    ...about(
      "Holes in a host's template, which are now dims or params",
      [...template.macros.values()].filter((name) => !defines.has(name)),
    ),
    ...about(
      'Holes inside a word, which were filled in',
      [...template.filled].map((pair) => pair.join('=')),
    ),
    ...about(
      'Macros that were given',
      spelled((name) => given.has(name)),
    ),
    ...about(
      'Macros that the code needs, with guessed values',
      spelled((name) => !given.has(name)),
    ),
    ...about('Macros that the shader tests, left undefined', source.undefined),
  ];
}

function guesses(sketch: Sketch): string[] {
  const { operands, passes, settings, source } = sketch;
  const those = (lead: string, test: (operand: InferredOperand) => boolean): string[] => {
    const names = operands.filter(test).map((one) => operandName(one, sketch));
    return about(lead, names);
  };
  const paramNames = (flag: boolean): string[] =>
    paramsOf(sketch).flatMap((one) => (one.flag === flag ? one.name : []));
  const entries = passes.length > 1 ? passes.map(({ entry }) => entry) : [];
  return [
    ...macroLines(source),
    ...Object.entries(ROLES).flatMap(([role, lead]) => those(lead, (one) => one.role === role)),
    ...(operands.some(isInput)
      ? []
      : ['The shader reads no buffer. A contract needs an input, so it has an unused one.']),
    'Shapes and the launch follow the indices and the checks of bounds.',
    ...(sketch.fixed
      ? ['The code does not show how its sizes and strides go together, so they are params, which Check leaves alone.']
      : []),
    ...those('As long as a trial run needed, for these params only', ({ measured }) => !!measured),
    ...those('Nothing in the code shows the size of', ({ blind, measured }) => blind && !measured),
    ...those('The last axis spans one element, with any padding', ({ inner, texture }) => inner.length > 0 && !texture),
    ...those(
      'Sampled textures, whose format the shader does not show',
      ({ texture, role }) => !!texture?.sampled && role === 'input',
    ),
    ...those('Shaped like colour pictures, so given a `range` from black to white', isColour),
    ...about(
      'Dims, unequal and as ragged as the shader seems to allow, with made-up sizes',
      dimsOf(sketch).map(({ name }) => name),
    ),
    ...about('Params, with values from their defaults or their names', paramNames(false)),
    ...about('Flags, which are on in the first case and off in the second', paramNames(true)),
    ...about('Given their values by `bind`', settings.bind.keys()),
    ...about('Needed as constants, so tune values', settings.tune.keys()),
    ...about(
      sketch.rivals
        ? 'Entry points that write the same outputs, so variants'
        : 'Entry points that run as steps, in the order written',
      entries,
    ),
    ...about('Reserved words of WGSL, which the shader now spells with a `_` after them', source.respelled.values()),
  ];
}

function repairText({ says, without: { stop, output, fault } }: Repair): string {
  if (stop) return `${says}. Before that, the case did not run to its end.`;
  if (!fault) return output && output !== 'varied' ? `${says}. Before that, ${OUTPUTS[output]}.` : `${says}.`;
  const { file, line, code } = fault.finding;
  const when = fault.generated ? ` on the case \`${fault.generated}\`` : '';
  if (code === 'loop-limit') return `${says}. Without that, the shader does not end${when}.`;
  return `${says}. Without that, line ${line} of \`${file}\` ${FAULTS[code]}${when}.`;
}

function doubtText(doubts: Doubt[]): string {
  const { file, line, code } = doubts[0]!.finding;
  const inputs = listed([...new Set(doubts.flatMap((one) => one.inputs))]);
  const fault = `line ${line} of \`${file}\` ${FAULTS[code]}`;
  return `On the guessed data of ${inputs}, ${fault}, and the draft found no data that avoids that. Check will report it, which may be no fault of the shader: first give the contract such data as the host passes.`;
}

/** What the user must know before trusting the draft, if anything. */
export function troubleOf({ stop, output, doubts }: Fit): string | undefined {
  if (stop?.code === 'not-simulated') return 'No trial run could test this draft, since the shader does too much work.';
  if (stop) return `This draft does not run yet. ${stop.message}`;
  if (!output || output === 'varied') return doubts.length > 0 ? doubtText(doubts) : undefined;
  return `In a trial run, ${OUTPUTS[output]}. If the shader needs other inputs or params, set them in the contract's case.`;
}

const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join('\n');

export function contractText(fit: Fit): string {
  const { sketch, repairs } = fit;
  const { operands, kernel, source } = sketch;
  const outputs = operands.filter(({ role }) => role !== 'input');
  const stub = referenceStub({
    inputs: operands.filter(isInput).map((one) => operandName(one, sketch)),
    outputs: outputs.map((one) => ({ name: outputName(one, sketch), struct: !!one.element })),
    values: [...dimsOf(sketch), ...paramsOf(sketch)].map(({ name }) => name),
  });
  const trouble = troubleOf(fit)?.replace(/\s+/g, ' ');
  const changes = [
    '## What trial runs changed',
    'Each of these narrows what the contract asks of the shader. If the shader should cope without one, it has a bug there.',
    bullets(repairs.map(repairText)),
  ];
  const paragraphs = [
    `# ${kernel}`,
    `Drafted from \`${source.file}\`. A shader does not say how it is meant to be run, so check the guesses below.`,
    ...(trouble ? [`**${trouble}**`] : []),
    `\`\`\`fkc\n${blockOf(sketch)}\n\`\`\``,
    '## What was guessed',
    bullets(guesses(sketch)),
    'Results has sliders for dims and params. Its Inputs panel takes a .npy file or an image for each input.',
    ...(repairs.length > 0 ? changes : []),
    '## To have it verified',
    `Until something says what is right, the result is \`unverified\`. Press *Add a reference* beside it, or add the line
\`reference: reference.js\` to the block, and a file of that name which fills the outputs.`,
    `\`\`\`js\n${stub}\`\`\``,
    '## To tune it',
    `Put a name in place of a number in the shader, as in \`@workgroup_size(SIZE)\`, and give the variant its values:
\`tune: { SIZE: [32, 64, 128] }\`. Then press Tune. Only what is verified is tuned, so the reference comes first.`,
  ];
  return `${paragraphs.join('\n\n')}\n`;
}
