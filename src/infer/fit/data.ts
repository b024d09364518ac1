// Other data for a sketch's inputs. Random numbers suit a tensor, but not an index, a count or a variance.
import { groupBy } from '../../base/maps.ts';
import { listed } from '../../base/suggest.ts';
import { DTYPES } from '../../tensor/dtype.ts';
import { isColour, type InputData } from '../operands.ts';
import { operandName, slotsOf, withOperands, type Sketch, type Slot } from '../sketch.ts';
import type { Assessment } from './assess.ts';
import type { Change } from './changes.ts';
import { isLostUpdate } from './observe.ts';

const FLOAT_RANGES: InputData[] = [
  [0.1, 1],
  [1, 4],
  [0, 2],
  [0, 40],
  [-0.1, 0.1],
];
const WHOLE_RANGES: InputData[] = [
  [0, 4],
  [1, 3],
  [0, 2],
  [0, 2 ** 31],
];

function withData(sketch: Sketch, slots: Slot[], data: (slot: Slot) => InputData): Sketch {
  return withOperands(sketch, (operand) => {
    const own = slots.filter((slot) => slot.operand === operand);
    return { data: new Map([...operand.data, ...own.map((slot) => [slot.path, data(slot)] as const)]) };
  });
}

const textOf = (data: InputData): string =>
  Array.isArray(data) ? `values in [${data.join(', ')})` : data === 'zeros' ? 'zeros' : 'distinct, ascending values';

function change(sketch: Sketch, slots: Slot[], data: InputData, subject: string): Change[] {
  return slots.length > 0
    ? [{ says: `${subject} ${textOf(data)}`, apply: () => withData(sketch, slots, () => data) }]
    : [];
}

function ownChange(sketch: Sketch, slot: Slot, data: InputData): Change[] {
  const name = [operandName(slot.operand, sketch), slot.path].filter(Boolean).join('.');
  return change(sketch, [slot], data, `\`${name}\` holds`);
}

/** Without a `range`, Check also tries values that are a hundred times as large. */
export function declaredRanges(sketch: Sketch): Change {
  const open = slotsOf(sketch).filter(({ operand, path }) => !operand.data.has(path) && !isColour(operand));
  return {
    says: 'Each input declares its `range`',
    apply: () => withData(sketch, open, ({ dtype }) => DTYPES[dtype].usual),
  };
}

/** The slots whose range may change. Those that are zeros or indices stay. */
const rangedSlots = (sketch: Sketch): Slot[] =>
  slotsOf(sketch).filter(({ operand, path }) => typeof operand.data.get(path) !== 'string');

/** Changes of all the float inputs, or of all the integer ones. */
export function commonData(sketch: Sketch, float: boolean): Change[] {
  const slots = rangedSlots(sketch).filter(({ dtype }) => !!DTYPES[dtype].float === float);
  const subject = `The ${float ? 'float' : 'integer'} inputs hold`;
  return (float ? FLOAT_RANGES : WHOLE_RANGES).flatMap((range) => change(sketch, slots, range, subject));
}

/** A small integer, read as two f16, is next to 0 in both halves. In this range the upper half is from 1/128 to 2. */
export function packedHalves(sketch: Sketch): Change[] {
  const unpacks = [...sketch.source.files.values()].some((text) => text.includes('unpack2x16float'));
  const slots = slotsOf(sketch).filter(({ operand, path, dtype }) => dtype === 'U32' && !operand.data.has(path));
  return unpacks ? change(sketch, slots, [2 ** 29, 2 ** 30], 'The inputs that may be pairs of f16 hold') : [];
}

/**
 * A small integer, read as an f32, is next to 0 too. The first range has the bits of 1/128 to 2. The second is for a
 * buffer that also packs 16-bit indices, and keeps both halves under 2¹⁴.
 */
export function floatBits(sketch: Sketch): Change[] {
  const casts = [...sketch.source.files.values()].some((text) => /bitcast<\s*(f32|vec\d(f|<f32>))/.test(text));
  const slots = rangedSlots(sketch).filter(({ dtype }) => dtype === 'U32');
  const ranges: InputData[] = [
    [0x3c000000, 0x40000000],
    [0x3c000000, 0x3c002000],
  ];
  return casts
    ? ranges.flatMap((range) => change(sketch, slots, range, 'The inputs that may be the bits of f32s hold'))
    : [];
}

/** Two inputs that are equal everywhere have a difference of 0, which no `normalize` takes. */
export function separateRanges(sketch: Sketch): Change {
  const slots = slotsOf(sketch).filter(({ dtype }) => DTYPES[dtype].float);
  const rangeOf = (slot: Slot): InputData => [(2 * slots.indexOf(slot) + 1) / 8, (2 * slots.indexOf(slot) + 2) / 8];
  return { says: 'No two float inputs share a value', apply: () => withData(sketch, slots, rangeOf) };
}

/** Changes of one integer input or member at a time. */
export function ownData(sketch: Sketch): Change[] {
  const whole = slotsOf(sketch).filter(({ dtype }) => !DTYPES[dtype].float);
  return (['zeros', [0, 2], [0, 2 ** 31]] as InputData[]).flatMap((data) =>
    whole.flatMap((slot) => ownChange(sketch, slot, data)),
  );
}

/** A scatter needs indices that differ. */
export function distinctIndices({ sketch, faults }: Assessment): Change[] {
  const conflicts = faults
    .flatMap(({ observation }) => observation.conflicts)
    .filter(({ ours }) => ours.variable.space === 'storage');
  if (conflicts.length === 0 || conflicts.some(isLostUpdate)) return [];
  const whole = slotsOf(sketch).filter(
    ({ operand, dtype }) => (operand.role === 'input' || operand.element) && !operand.texture && !DTYPES[dtype].float,
  );
  const byOperand = [...groupBy(whole, ({ operand }) => operand)].sort(([, a], [, b]) => a.length - b.length);
  const singly = byOperand.flatMap(([operand, slots]) => {
    const name = `\`${operandName(operand, sketch)}\``;
    return change(sketch, slots, 'ascending', operand.element ? `The integers of ${name} hold` : `${name} holds`);
  });
  return [...singly, ...distinctCounters(sketch, whole)];
}

/** A counting sort takes each place from an atomic that an earlier kernel has set to the start of its bucket. */
function distinctCounters(sketch: Sketch, keys: Slot[]): Change[] {
  const counters = sketch.operands.filter(
    ({ role, count, element }) => role === 'atomic' && count !== undefined && !element,
  );
  if (counters.length === 0 || keys.length === 0) return [];
  const names = listed(counters.map(({ name }) => name));
  const data = new Map<string, InputData>([['', 'ascending']]);
  const started = withOperands(sketch, (one) => counters.includes(one) && { role: 'in place', data });
  const slots = slotsOf(started).filter(({ operand, path }) =>
    keys.some((one) => one.operand.name === operand.name && one.path === path),
  );
  return change(started, slots, 'ascending', `${names} and the integer inputs start with`);
}
