// `play`: how the page runs a kernel again and again. What depends on a case's shapes is left to plan/play.ts.
import { operandOf } from '../../tensor/struct.ts';
import type { Field } from '../field.ts';
import type { Play, PlaySource } from '../kernel.ts';
import { read } from '../read.ts';
import type { Signature } from './operands.ts';
import { apart } from './parts.ts';
import { PLAY, PLAY_SOURCES } from './schema.ts';

const FRACTIONAL: PlaySource[] = ['time', 'pointer_x', 'pointer_y'];

const namesIn = (list: { name: string }[]): string[] => list.map(({ name }) => name);

/** A mistake in it leaves the kernel running. */
export function readPlay(field: Field, signature: Signature): Play {
  const [play, diagnostics] = apart(field, (at): Omit<Play, 'span' | 'diagnostics'> => {
    const written = read(at, PLAY, 'assay');
    const first = { name: signature.outputs[0]!.name, points: false, span: at.keySpan };
    if (!written) return { feed: [], show: first, bind: [], stepsPerFrame: 1 };
    return {
      feed: readFeed(at.at('feed'), signature),
      show: readShow(at.at('show'), signature) ?? first,
      bind: readBind(at.at('bind'), signature),
      stepsPerFrame: written.steps_per_frame ?? 1,
    };
  });
  return { ...play, span: field.keySpan, diagnostics };
}

function readFeed(mapping: Field, signature: Signature): Play['feed'] {
  const inputs = namesIn(signature.inputs);
  const outputs = namesIn(signature.outputs);
  const feed: Play['feed'] = [];
  for (const [output, at] of mapping.entries()) {
    const input = at.text?.trim();
    if (input === undefined) continue;
    const rival = feed.find((one) => one.input === input);
    if (inputs.includes(output) && outputs.includes(input))
      at.error('binding', `The output comes first: write \`${input}: ${output}\`.`, at.keySpan);
    else if (!outputs.includes(output))
      at.unknown('binding', `No output is called \`${output}\`.`, output, outputs, 'error', at.keySpan);
    else if (!inputs.includes(input)) at.unknown('binding', `No input is called \`${input}\`.`, input, inputs);
    else if (rival) at.error('binding', `\`${rival.output}\` becomes \`${input}\` already.`);
    else feed.push({ output, input, span: at.span });
  }
  return feed;
}

function readShow(field: Field, { inputs, outputs }: Signature): Play['show'] | undefined {
  if (!field.node) return undefined;
  if (field.isList) return field.error('binding', '`show` takes one name, not a list.');
  const at = field.isMap ? field.at('points') : field;
  const name = at.text?.trim();
  if (name === undefined) return at.error('binding', 'Name what to draw, as in `show: { points: ps.pos }`.');
  const operand = operandOf(name);
  const known = namesIn([...outputs, ...inputs]);
  if (known.includes(operand)) return { name, points: field.isMap, span: at.span };
  return at.unknown('binding', `No output or input is called \`${operand}\`.`, operand, known);
}

function readBind(mapping: Field, { params }: Signature): Play['bind'] {
  const bind: Play['bind'] = [];
  for (const [name, at] of mapping.entries()) {
    const param = params.find((one) => one.name === name);
    const source = at.text as PlaySource | undefined;
    if (source === undefined || !at.oneOf(PLAY_SOURCES, 'binding')) continue;
    if (!param) at.unknown('binding', `No param is called \`${name}\`.`, name, namesIn(params), 'error', at.keySpan);
    else if (FRACTIONAL.includes(source) && param.kind !== 'f32')
      at.error('binding', `\`${source}\` has fractions, so \`${name}\` must be \`f32\`, and it is \`${param.kind}\`.`);
    else if (source === 'frame' && param.kind === 'bool')
      at.error('binding', `\`frame\` is a count, so \`${name}\` cannot be \`bool\`.`);
    else bind.push({ param: name, source, span: at.span });
  }
  return bind;
}
