// Other values for a sketch's params.
import { listed } from '../../base/suggest.ts';
import { endOf, guess, isOffset } from '../guess.ts';
import { namesIn, type DraftValue } from '../numbers.ts';
import { dimsOf, withValues, type Sketch } from '../sketch.ts';
import { wordsIn } from '../source/pasted.ts';
import type { Assessment } from './assess.ts';
import type { Change } from './changes.ts';
import { extentNames, stridesOf } from './strides.ts';

/** In elements: more than a region of a small case holds. */
const FAR = 8192;

const isWhole = ({ kind }: DraftValue): boolean => kind !== 'f32' && kind !== 'bool';

/** Equal, round sizes meet whatever the shader assumes of them and the code does not show. */
export function roundSizes(sketch: Sketch, sizes: number[]): Change[] {
  const extents = extentNames(sketch);
  const isApart = sketch.values.some(({ name, value }) => isOffset(name) && value >= FAR);
  return sizes.map((size) => ({
    says: `The sizes are all ${size}${isApart ? '' : ', and the offsets 0'}`,
    apply() {
      const round = withValues(sketch, (one) => {
        if (!isWhole(one) || one.flag) return undefined;
        if (isOffset(one.name)) return isApart ? undefined : 0;
        return extents.has(one.name) || one.invented || (guess(one.name, true) ?? 64) === 64 ? size : undefined;
      });
      return { ...round, fixed: true };
    },
  }));
}

/** Params whose names say nothing are often margins, which leave no element to work on unless all are small together. */
export function smallUnknowns(sketch: Sketch): Change[] {
  // A margin is tested just as a size is. But the last of `size0` to `size3` is known by the others, which divide.
  const stem = (name: string): string => name.replace(/\d+$/, '');
  const known = [...stridesOf(sketch), ...dimsOf(sketch)].map(({ name }) => name);
  const sizes = new Set([...extentNames(sketch, false), ...known].map(stem));
  const unknown = sketch.values.filter(
    (one) => isWhole(one) && !one.flag && !sizes.has(stem(one.name)) && guess(one.name, true) === undefined,
  );
  return (unknown.length > 1 ? [1, 0] : []).map((value) => ({
    says: `Each of ${listed(unknown.map(({ name }) => name))} is ${value}`,
    apply: () => withValues(sketch, (one) => (unknown.includes(one) ? value : undefined)),
  }));
}

/** One param at a time: first those that a faulty line names. */
export function ownValues({ sketch, faults }: Assessment): Change[] {
  const strides = new Set(stridesOf(sketch).map(({ name }) => name));
  const launched = new Set(sketch.passes.flatMap(({ counts }) => counts.flatMap(namesIn)));
  const extents = extentNames(sketch);
  const dims = dimsOf(sketch);
  const linesAt = (above: number): string[] =>
    faults.map(({ finding: { file, line } }) => sketch.source.files.get(file)?.split('\n')[line - 1 - above] ?? '');
  const lines = linesAt(0);
  const isNamed = ({ name }: DraftValue): number => Number(lines.some((line) => line.includes(name)));
  const free = sketch.values.filter((one) => one.kind !== 'f32' && !strides.has(one.name) && !dims.includes(one));
  const change = (one: DraftValue, value: number): Change[] => {
    // One thread has no races, and that says nothing of the shader.
    if (
      one.value === value ||
      (launched.has(one.name) && value <= 1) ||
      (extents.has(one.name) && value === 0) ||
      (one.flag && value !== 0)
    )
      return [];
    const changed = {
      ...sketch,
      values: sketch.values.map((other) => (other === one ? { ...one, value, flag: false } : other)),
    };
    return [{ says: `\`${one.name}\` is ${value}`, apply: () => changed }];
  };
  const ordered = free.toSorted((a, b) => isNamed(b) - isNamed(a));
  const named = ordered.filter(isNamed).flatMap((one) => [0, 1].flatMap((value) => change(one, value)));
  // The loop or the test above an array of a fixed size may count on a param that is no more than that size.
  const shortest = Math.min(...faults.map(({ observation }) => observation.reaches.shortest));
  const near = wordsIn([0, 1, 2, 3, 4, 5].flatMap(linesAt).join('\n'));
  const bounds = free.filter(({ name, value }) => near.has(name) && value > shortest);
  return [
    ...bounds.flatMap((one) => change(one, shortest)),
    ...named,
    ...[0, 1024, 1].flatMap((value) => ordered.flatMap((one) => change(one, value))),
  ];
}

/** Where one buffer holds several regions. */
export function farOffsets(sketch: Sketch): Change[] {
  const offsets = sketch.values.filter((one) => isWhole(one) && isOffset(one.name));
  const far = withValues({ ...sketch, fixed: true }, (one) =>
    offsets.includes(one) ? FAR * (offsets.indexOf(one) + 1) : undefined,
  );
  return offsets.length > 0 ? [{ says: 'The offsets lie far apart', apply: () => far }] : [];
}

/** The first values fall from one param to the next, where an outer radius must exceed an inner, and are all near 1. */
export function otherFloats(sketch: Sketch): Change[] {
  const floats = sketch.values.filter(({ kind }) => kind === 'f32');
  const sorted = floats.map(({ value }) => value).sort((a, b) => a - b);
  const change = (says: string, value: (one: DraftValue) => number): Change => ({
    says,
    apply: () => withValues(sketch, (one) => (floats.includes(one) ? value(one) : undefined)),
  });
  return [
    ...(floats.length > 1
      ? [change('The float params rise from first to last', (one) => sorted[floats.indexOf(one)]!)]
      : []),
    ...(floats.some(({ name }) => endOf(name))
      ? [
          change(
            'The float params that are bounds lie far apart',
            ({ name, value }) => 100 * endOf(name) * value || value,
          ),
        ]
      : []),
    ...(floats.length > 0 ? [change('The float params are ten times as large', ({ value }) => 10 * value)] : []),
    ...(floats.length > 0 ? [change('The float params are a tenth as large', ({ value }) => value / 10)] : []),
  ];
}

/** A list of integers in a uniform counts up at first, and may be a table of indices into something short. */
export function smallLists(sketch: Sketch): Change[] {
  const isWholes = (value: unknown): value is number[] => Array.isArray(value) && value.every(Number.isInteger);
  const lists = [...sketch.bind].flatMap(([name, value]) =>
    isWholes(value) && value.some((one) => one > 2) ? [[name, value.map((_, i) => i % 3)] as const] : [],
  );
  const changed = { ...sketch, bind: new Map([...sketch.bind, ...lists]) };
  return lists.length > 0 ? [{ says: 'The integers under `bind` are 0, 1 and 2 in turn', apply: () => changed }] : [];
}
