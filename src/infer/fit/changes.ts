// What may be changed in a sketch that does not fit, the likeliest and least narrowing changes first.
import { listed } from '../../base/suggest.ts';
import { conditionOf, namesIn, untuned } from '../numbers.ts';
import type { InferredOperand, InferredPass } from '../operands.ts';
import { constant, numberOf, textOf, times, type Poly } from '../poly.ts';
import { dimsOf, isInput, operandName, paramsOf, valueIn, withOperands, withValues, type Sketch } from '../sketch.ts';
import { isUnfinished, resized, type Assessment, type Fault } from './assess.ts';
import {
  commonData,
  declaredRanges,
  distinctIndices,
  floatBits,
  ownData,
  packedHalves,
  separateRanges,
} from './data.ts';
import type { Observer } from './observe.ts';
import { farOffsets, otherFloats, ownValues, roundSizes, smallLists, smallUnknowns } from './params.ts';
import { stridesOf, withDenseStrides } from './strides.ts';

export interface Change {
  /** A sentence without its full stop, which also tells it from the others. */
  says: string;
  apply(observer: Observer): Sketch | Promise<Sketch>;
}

/** A side that suits any workgroup, and is little work. */
const SMALL_SIDE = 16;
const ROUND_SIZES = { usual: [4, 32, 256], light: [2, 4] };
const MOST_CONDITIONS = 16;
const MOST_DIMS = 4;
const FEW_WORKGROUPS = 4;
const FEW_REPEATS = 4;

export function smaller(sketch: Sketch): Sketch {
  const dims = dimsOf(sketch);
  const side = dims.length > 1 ? SMALL_SIDE : SMALL_SIDE ** 2;
  return withValues(sketch, (one) => (dims.includes(one) ? Math.min(one.value, side) : undefined));
}

/** What the code assumes of the dims. */
export function conditions(sketch: Sketch): Change[] {
  const dims = new Set(dimsOf(sketch).map(({ name }) => name));
  const plain = (side: Poly): Poly => untuned(side, sketch.settings);
  const stated = sketch.passes
    .flatMap(({ assumptions }) => assumptions)
    .filter((one) => [one.value, ...('of' in one ? [one.of] : [])].flatMap(namesIn).some((name) => dims.has(name)))
    .map((one) =>
      'of' in one ? { ...one, value: plain(one.value), of: plain(one.of) } : { ...one, value: plain(one.value) },
    )
    .filter((one) => !('of' in one) || (numberOf(one.of) !== 1 && textOf(one.of) !== textOf(one.value)));
  const where = [...new Set(stated.map(conditionOf))].filter((text) => valueIn(sketch, text)).slice(0, MOST_CONDITIONS);
  return where.length > 0 ? [{ says: `\`where\` asks for ${listed(where)}`, apply: () => ({ ...sketch, where }) }] : [];
}

function withLaunch(sketch: Sketch, pass: InferredPass, counts: Poly[]): Sketch {
  return { ...sketch, passes: sketch.passes.map((one) => (one === pass ? { ...pass, counts } : one)) };
}

/** Where a shader takes a global id for its place in the workgroup, or nothing bounds an axis. */
function singleWorkgroups({ sketch, faults }: Assessment): Change[] {
  const local = faults.some(({ observation }) => observation.reaches.pastWorkgroup);
  return sketch.passes.flatMap((pass) =>
    pass.counts.flatMap((count, axis) => {
      const one = pass.unit === 'threads' ? pass.facts.size[axis]! : constant(1);
      if ((!local && !pass.guessed[axis]) || textOf(count) === textOf(one)) return [];
      const says = `\`${pass.entry}\` has one workgroup along ${'xyz'[axis]}`;
      return { says, apply: () => withLaunch(sketch, pass, pass.counts.with(axis, one)) };
    }),
  );
}

/** For a launch of a constant size that no trial can follow. */
function fewerWorkgroups(sketch: Sketch): Change {
  const capped = ({ unit, facts, counts }: InferredPass): Poly[] =>
    counts.map((count, axis) => {
      const size = unit === 'threads' ? (valueIn(sketch, facts.size[axis]!) ?? 1) : 1;
      const limit = size * (axis === 0 ? FEW_WORKGROUPS : 1);
      return (numberOf(count) ?? 0) > 2 * FEW_WORKGROUPS * size ? constant(limit) : count;
    });
  const passes = sketch.passes.map((pass) => {
    const { keys } = pass;
    const repeat = keys?.repeat && Math.min(keys.repeat, FEW_REPEATS);
    return { ...pass, counts: capped(pass), keys: keys && { ...keys, repeat } };
  });
  return {
    says: 'Each launch of a large, constant size has only a few workgroups, and few repeats',
    apply: () => ({ ...sketch, passes }),
  };
}

/** Fixes the sizes, so that each operand can be as long as the shader needs. A size that comes to nothing is replaced. */
export function measured(sketch: Sketch, observer: Observer): Promise<Sketch> {
  // With strides of its own, an index says little of a shape. A shader that asks for a length needs one, though.
  const strided = stridesOf(sketch).length > 2;
  const asks = [...sketch.source.files.values()].some((text) => text.includes('arrayLength'));
  const isOpen = ({ count, texture, measured }: InferredOperand): boolean =>
    count === null && !texture && (!!measured || (strided && !asks));
  const isEmpty = (size: Poly): boolean => !(valueIn(sketch, size)! > 0);
  const passes = sketch.passes.map((pass) => {
    const some = (axis: number): Poly =>
      times(constant(axis === 0 ? 2 : 1), pass.unit === 'threads' ? pass.facts.size[axis]! : constant(1));
    return { ...pass, counts: pass.counts.map((count, axis) => (isEmpty(count) ? some(axis) : count)) };
  });
  const fresh = withOperands(
    { ...sketch, passes, fixed: true, where: [] },
    (one) => (isOpen(one) || (!one.texture && one.shape.some(isEmpty))) && resized(one, [1]),
  );
  return withDenseStrides(fresh, observer);
}

/** Many dims, or strides that are passed one by one, are tied in ways that the code does not show. */
export const isEntangled = (sketch: Sketch): boolean =>
  dimsOf(sketch).length > MOST_DIMS || stridesOf(sketch).length > 2;

/** The strides of a matrix show its shape, so an access past its end is the shader's own fault. */
function isPastMatrix({ observation: { reaches }, generated }: Fault, sketch: Sketch): boolean {
  const passed = sketch.operands.filter((one) => reaches.needs.has(operandName(one, sketch)));
  const isMatrix = ({ shape, inner, blind, texture }: InferredOperand): boolean => {
    const outer = shape.slice(0, shape.length - inner.length);
    return !blind && !texture && outer.length > 1 && outer.every((one) => namesIn(one)[0] === textOf(one));
  };
  return !generated && !sketch.fixed && !reaches.pastWorkgroup && passed.length > 0 && passed.every(isMatrix);
}

const isIdle = (sketch: Sketch): boolean =>
  sketch.passes.some(({ counts }) => counts.some((one) => !(valueIn(sketch, one)! > 0)));

/** Fixed sizes are measured again after a change. */
function measuring({ says, apply }: Change, always = false): Change {
  return {
    says,
    async apply(observer) {
      const changed = await apply(observer);
      return always || changed.fixed ? measured(changed, observer) : changed;
    },
  };
}

export function changesFor(assessment: Assessment): Change[] {
  const { sketch, stop, faults, output } = assessment;
  const has = (code: string): boolean => faults.some(({ finding }) => finding.code === code);
  const fix = {
    says: 'The sizes are fixed, and each operand is as long as the shader needs',
    apply: (observer: Observer) => measured(sketch, observer),
  };
  const round = roundSizes(sketch, ROUND_SIZES.usual);
  const light = roundSizes(sketch, ROUND_SIZES.light).map((change) => measuring(change));
  const [floats, wholes] = [commonData(sketch, true), commonData(sketch, false)];
  if (stop && !isUnfinished(stop)) return [fix, ...round.map((change) => measuring(change))];
  if (stop) {
    const [first, later] = sketch.fixed ? [light, []] : [[], light];
    return [
      fewerWorkgroups(sketch),
      ...singleWorkgroups(assessment),
      ...first,
      ...wholes.slice(0, 1),
      ...later,
      ...floats.slice(0, 2),
      ...wholes,
    ];
  }
  const astray =
    has('race') || faults.some((fault) => fault.finding.code === 'out-of-bounds' && !isPastMatrix(fault, sketch));
  // A shader with no input may well write one value everywhere.
  if (faults.length === 0 && output !== 'nan' && !sketch.operands.some(isInput) && paramsOf(sketch).length === 0)
    return [];
  const own = ownValues(assessment);
  const data = ownData(sketch);
  const singly = Array.from({ length: Math.max(own.length, data.length) }, (_, i) => [own[i] ?? [], data[i] ?? []]);
  // Other data or params may be of use only once the operands are as long as those need.
  const short = astray && faults.some(({ generated, finding }) => !generated && finding.code === 'out-of-bounds');
  const sized = (change: Change): Change => measuring(change, short);
  const rest = [
    ...own.slice(0, 2),
    ...smallLists(sketch),
    ...(output === 'varied' ? [] : smallUnknowns(sketch)),
    ...round,
    ...otherFloats(sketch),
    ...wholes,
    ...floats,
    ...singly.flat(2),
  ];
  const distinct = distinctIndices(assessment);
  const isBelowZero = faults.some(({ observation }) => observation.reaches.belowZero);
  return [
    ...(faults.some(({ wide }) => wide) ? [declaredRanges(sketch)] : []),
    ...(astray && faults.some(({ generated }) => generated) ? conditions(sketch) : []),
    ...(output === 'zero' && isIdle(sketch) ? [fix] : []),
    ...(astray ? [...singleWorkgroups(assessment), ...distinct.map(sized), fix] : []),
    ...distinct.map(({ says, apply }) => measuring({ says: `${says}, and the sizes are fixed`, apply }, true)),
    ...(has('race') ? farOffsets(sketch).map(sized) : []),
    ...(has('undefined-value') && !faults.some(({ generated }) => generated) ? otherFloats(sketch).slice(0, 1) : []),
    ...(has('undefined-value') ? packedHalves(sketch) : []),
    ...(has('undefined-value') || output !== 'varied' ? floatBits(sketch).map(sized) : []),
    ...(has('undefined-value') || output === 'nan' ? floats.toSpliced(2, 0, separateRanges(sketch)) : []),
    ...(has('undefined-value') && faults.some(({ generated }) => generated) ? [fix] : []),
    ...(has('loop-limit') ? wholes : []),
    ...(astray && isBelowZero ? floats.slice(0, 2).map(sized) : []),
    ...(astray || output !== 'varied' ? rest.map(sized) : []),
  ];
}
