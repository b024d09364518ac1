// The launches and the operands of a shader from compute.toys, which its host decides. The draft runs the first frame.
import { guess } from './guess.ts';
import type { InferredOperand, InferredPass } from './operands.ts';
import { constant, textOf, type Poly } from './poly.ts';
import type { PastedShader } from './reader.ts';
import type { Source } from './source/source.ts';
import { COPY_PASSES } from './source/toys-prelude.ts';
import { SCREEN, type Toy } from './source/toys.ts';

const PASSES = 4;
const COPY_FILE = 'copy-passes.wgsl';

/** No key is down, and the pointer rests. */
export const TOY_UNIFORMS = new Map<string, unknown>([
  ['_keyboard', Array(8).fill(0)],
  ['click', 0],
  ['id', 0],
]);

/** Undefined for an axis that may have any extent. */
export function toyExtent({ sized }: Toy, axis: string): Poly | undefined {
  if (axis === 'layers') return constant(PASSES);
  return sized ? constant(axis === 'width' ? SCREEN.SCREEN_WIDTH : SCREEN.SCREEN_HEIGHT) : undefined;
}

interface Survey {
  operands: InferredOperand[];
  passes: InferredPass[];
}

export function asToy({ toy, files }: Source, { settings, extentsOf }: PastedShader, survey: Survey): Survey {
  const screen = extentsOf({ axes: ['height', 'width'] }).toReversed();
  const copies = ['pass_in', 'pass_out'].every((one) => survey.operands.some(({ name }) => name === one));
  if (copies) files.set(COPY_FILE, COPY_PASSES);
  for (const [name, sampler] of toy!.bound) settings.bind.set(name, sampler);
  const frame = settings.all.get('frame');
  if (frame) frame.exact = 0;
  // A slider goes from 0 to 1.
  for (const [name, setting] of settings.all)
    if (setting.kind === 'f32' && name !== 'elapsed') setting.value = Math.min(0.6, guess(name, false) ?? 1);

  const passes = survey.passes.map((pass): InferredPass => {
    const counts = toy!.workgroups.get(pass.entry)?.map(constant);
    const repeat = toy!.repeats.get(pass.entry) ?? 1;
    const stores = copies && pass.facts.touches.some(({ buffer }) => buffer === 'pass_out');
    const keys = {
      ...(repeat !== 1 && { repeat, bind: settings.bind.has('id') ? { id: 'iteration' } : undefined }),
      ...(stores && {
        then: {
          entry_point: COPY_FILE,
          threads: [...screen.map((side) => Number(textOf(side)) || textOf(side)), PASSES],
        },
      }),
    };
    const whole = counts
      ? []
      : screen.map((side, axis) => ({ kind: 'multiple' as const, value: side, of: pass.facts.size[axis]! }));
    return {
      ...pass,
      unit: counts ? 'workgroups' : 'threads',
      counts: counts ?? screen,
      guessed: [],
      assumptions: pass.assumptions.some(({ kind }) => kind === 'multiple') ? whole : [],
      keys: Object.keys(keys).length > 0 ? keys : undefined,
    };
  });
  const operands = survey.operands.map((operand): InferredOperand => {
    const { name, texture, role } = operand;
    if (name === 'pass_in')
      return { ...operand, texture: { ...texture!, format: 'rgba16float' }, role: copies ? 'patchy' : role };
    // All its memory starts at zero.
    return texture || role === 'atomic' ? operand : { ...operand, role: 'patchy' };
  });
  return { operands, passes };
}
