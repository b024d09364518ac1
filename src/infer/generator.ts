// The `generate` functions of a draft. They fill the inputs on which the shader relies for more than a `range` can say,
// such as indices that all differ, so that Check does not put its own patterns there.
import { DTYPES } from '../tensor/dtype.ts';
import { uniform } from '../tensor/random.ts';
import type { CallReference } from '../verify/reference.ts';
import { isColour, type InferredOperand } from './operands.ts';
import { extentsOf, operandName, valueIn, type Sketch } from './sketch.ts';

export const GENERATOR_FILE = 'generate.js';

export const isGenerated = ({ data, pinned }: InferredOperand): boolean =>
  !!pinned || [...data.values()].includes('ascending');
export const generatorName = (operand: InferredOperand, sketch: Sketch): string =>
  `fill_${operandName(operand, sketch)}`;

/** In [0, 1). Some rounds lean to small numbers, which suit an index. `NOISE` has the same function as text. */
export function noise(i: number, stream: number, round = 0): number {
  let bits = Math.imul(i + 1, 0x9e3779b1) ^ Math.imul(stream + round + 1, 0x85ebca6b);
  for (const odd of [0x2c1b3c6d, 0x297a2d39, 0x2c1b3c6d]) bits = Math.imul(bits ^ (bits >>> 15), odd);
  return ((bits >>> 0) / 2 ** 32) ** (1 + (round % 4));
}

const NOISE = `// A number in [0, 1) that depends only on its arguments.
function noise(i, stream, round = 0) {
  let bits = Math.imul(i + 1, 0x9e3779b1) ^ Math.imul(stream + round + 1, 0x85ebca6b);
  for (const odd of [0x2c1b3c6d, 0x297a2d39, 0x2c1b3c6d]) bits = Math.imul(bits ^ (bits >>> 15), odd);
  return ((bits >>> 0) / 2 ** 32) ** (1 + (round % 4));
}
`;
/** Each array has this many streams of noise, one for each round. */
const STREAMS = 100;

/** An array of an operand. */
interface Fill {
  path: string;
  /** Without one, it counts up. */
  range?: number[];
  whole: boolean;
  /** The first of its own. */
  stream: number;
}

function fillsOf(operand: InferredOperand, sketch: Sketch): Fill[] {
  const members = [...(operand.element?.members ?? [['', operand.dtype] as const])];
  const isUnit = isColour(operand) || operand.texture?.format.endsWith('norm');
  return members.map(([member, dtype], i) => {
    const data = operand.data.get(member) ?? (isUnit ? [0, 1] : DTYPES[dtype].usual);
    const ends = data === 'ascending' ? undefined : data === 'zeros' ? [0, 0] : data;
    return {
      path: [operandName(operand, sketch), member].filter(Boolean).join('.'),
      range: ends?.map((end) => (typeof end === 'string' ? valueIn(sketch, end)! : end)),
      whole: !DTYPES[dtype].float,
      stream: STREAMS * (STREAMS * sketch.operands.indexOf(operand) + i),
    };
  });
}

const elementsIn = (operand: InferredOperand, sketch: Sketch): number =>
  extentsOf(operand, sketch).reduce((a, b) => a * b, 1);

function functionText(operand: InferredOperand, sketch: Sketch): string {
  const { pinned } = operand;
  const lines = fillsOf(operand, sketch).map(({ path, range: [lo, hi] = [], whole, stream }) => {
    const share = pinned ? `noise(i, ${stream}${pinned.size > 0 ? ', round(i, all)' : ''})` : 'given.random()';
    const drawn = `${lo} + ${hi! - lo!} * ${share}`;
    const value = lo === undefined ? 'i' : whole ? `Math.floor(${drawn})` : drawn;
    return `  given.${path}.forEach((_, i, all) => (all[i] = ${value}));\n`;
  });
  const rounds = pinned?.size
    ? [
        '  // The first values of these elements led to a fault, so they are from a later round of drawing.\n',
        `  const rounds = { ${Array.from(pinned, (pair) => pair.join(': ')).join(', ')} };\n`,
        `  const round = (i, all) => rounds[Math.floor((i * ${elementsIn(operand, sketch)}) / all.length)] ?? 0;\n`,
      ]
    : [];
  return `export function ${generatorName(operand, sketch)}(given) {\n${[...rounds, ...lines].join('')}}\n`;
}

export function generatorText(sketch: Sketch): string {
  const generated = sketch.operands.filter(isGenerated);
  return [
    '// Stand-ins for the data that the host passes. Replace them with code that makes valid data of that kind.\n',
    ...generated.map((operand) => functionText(operand, sketch)),
    ...(generated.some(({ pinned }) => pinned) ? [NOISE] : []),
  ].join('\n');
}

/** Does what those functions do, so that a trial run needs no sandbox. Only its random numbers are others. */
export function trialGenerator(sketch: Sketch): CallReference {
  const fills = sketch.operands
    .filter(isGenerated)
    .flatMap((operand) => fillsOf(operand, sketch).map((fill) => ({ ...fill, operand })));
  return async ({ argument, outputs, random }) => ({
    ok: true,
    outputs: outputs.map((name) => {
      const { range: [lo, hi] = [], whole, stream, operand } = fills.find(({ path }) => path === name)!;
      const { pinned } = operand;
      const blank = argument[name] as Float64Array;
      if (lo === undefined || lo === hi) return blank.map((_, i) => lo ?? i);
      if (!pinned)
        return Float64Array.from(uniform(whole ? 'U32' : 'F32', blank.length, lo, hi!, 1, `${name} ${random}`));
      const elements = elementsIn(operand, sketch);
      return blank.map((_, i) => {
        const round = pinned.get(Math.floor((i * elements) / blank.length)) ?? 0;
        const drawn = lo + (hi! - lo) * noise(i, stream, round);
        return whole ? Math.floor(drawn) : drawn;
      });
    }),
  });
}
