// The `generate` functions of a draft, for the inputs whose indices must all differ. Check would make some of them equal.
import { DTYPES } from '../tensor/dtype.ts';
import { uniform } from '../tensor/random.ts';
import type { CallReference } from '../verify/reference.ts';
import type { InferredOperand } from './operands.ts';
import { operandName, type Sketch } from './sketch.ts';

export const GENERATOR_FILE = 'generate.js';

export const isGenerated = ({ data }: InferredOperand): boolean => [...data.values()].includes('ascending');
export const generatorName = (operand: InferredOperand, sketch: Sketch): string =>
  `fill_${operandName(operand, sketch)}`;

/** Each array of an operand, by its path, with the range of its values. One with no range counts up. */
function fillsOf(operand: InferredOperand, sketch: Sketch): { path: string; range?: number[]; whole: boolean }[] {
  return [...(operand.element?.members ?? [['', operand.dtype] as const])].map(([member, dtype]) => {
    const data = operand.data.get(member) ?? DTYPES[dtype].usual;
    const range = data === 'ascending' ? undefined : data === 'zeros' ? [0, 0] : data.map(Number);
    return {
      path: [operandName(operand, sketch), member].filter(Boolean).join('.'),
      range,
      whole: !DTYPES[dtype].float,
    };
  });
}

export function generatorText(sketch: Sketch): string {
  const functions = sketch.operands.filter(isGenerated).map((operand) => {
    const lines = fillsOf(operand, sketch).map(({ path, range: [lo, hi] = [], whole }) => {
      const drawn = `${lo} + ${hi! - lo!} * given.random()`;
      const value = lo === undefined ? 'i' : whole ? `Math.floor(${drawn})` : drawn;
      return `  given.${path}.forEach((_, i, all) => (all[i] = ${value}));\n`;
    });
    return `export function ${generatorName(operand, sketch)}(given) {\n${lines.join('')}}\n`;
  });
  return `// Inputs whose indices all differ.\n${functions.join('\n')}`;
}

/** Gives data of the same kind as those functions do, so that a trial run needs no sandbox. */
export function trialGenerator(sketch: Sketch): CallReference {
  const fills = sketch.operands.filter(isGenerated).flatMap((operand) => fillsOf(operand, sketch));
  return async ({ argument, outputs, random }) => ({
    ok: true,
    outputs: outputs.map((name) => {
      const { range: [lo, hi] = [], whole } = fills.find(({ path }) => path === name)!;
      const blank = argument[name] as Float64Array;
      if (lo === undefined || lo === hi) return blank.map((_, i) => lo ?? i);
      return Float64Array.from(uniform(whole ? 'U32' : 'F32', blank.length, lo, hi!, 1, `${name} ${random}`));
    }),
  });
}
