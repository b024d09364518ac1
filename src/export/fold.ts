// A Plan has every round of a repeat written out. This finds the repeats again: stretches that recur with the same
// shaders and buffers, whose counts and uniforms stay as they are or grow by a fixed step, as `iteration` does.
import type { Count, Launch, Step } from './embedded/runner.ts';

/** The most steps in a round. A repeat that has been found counts as one. */
const LONGEST_ROUND = 64;
const FEWEST_ROUNDS = 3;

interface Item {
  step: Step;
  /** Equal for steps that differ at most in `numbers`. */
  form: number;
  numbers: number[];
}

function mapCounts({ shader, workgroups, bind }: Launch, change: (count: number) => Count): Launch {
  const each = (counts: Count[]): Count[] => counts.map((count) => change(count as number));
  return {
    shader,
    workgroups: each(workgroups),
    bind: bind.map((one) => ('words' in one ? { words: each(one.words) } : one)),
  };
}

function itemsOf(steps: Step[]): Item[] {
  const forms = new Map<string, number>();
  return steps.map((step) => {
    const numbers: number[] = [];
    const key = JSON.stringify('repeat' in step ? step : mapCounts(step, (count) => numbers.push(count)));
    if (!forms.has(key)) forms.set(key, forms.size);
    return { step, form: forms.get(key)!, numbers };
  });
}

function roundsAt(items: Item[], start: number, length: number): number {
  const follows = (at: number): boolean => {
    const [now, before] = [items[at]!, items[at - length]!];
    if (now.form !== before.form) return false;
    if (at < start + 2 * length) return true;
    const earlier = items[at - 2 * length]!.numbers;
    return now.numbers.every((value, i) => value - before.numbers[i]! === before.numbers[i]! - earlier[i]!);
  };
  let end = start + length;
  while (end < items.length && follows(end)) end++;
  return Math.floor((end - start) / length);
}

function foldOnce(steps: Step[]): Step[] {
  const items = itemsOf(steps);
  const folded: Step[] = [];
  for (let start = 0; start < items.length;) {
    let best = { length: 1, iterations: 1 };
    for (let length = 1; length <= LONGEST_ROUND; length++) {
      const iterations = roundsAt(items, start, length);
      if (iterations >= FEWEST_ROUNDS && iterations * length > best.iterations * best.length)
        best = { length, iterations };
    }
    const { length, iterations } = best;
    const growing = ({ step }: Item, i: number): Step => {
      if ('repeat' in step) return step;
      const seconds = items[start + length + i]!.numbers.values();
      return mapCounts(step, (first) => {
        const by = seconds.next().value! - first;
        return by === 0 ? first : [first, by];
      });
    };
    folded.push(
      iterations === 1 ? steps[start]! : { repeat: iterations, steps: items.slice(start, start + length).map(growing) },
    );
    start += iterations * length;
  }
  return folded;
}

/** The counts of `launches` are plain numbers. */
export function fold(launches: Launch[]): Step[] {
  for (let steps: Step[] = launches; ;) {
    const folded = foldOnce(steps);
    if (folded.length === steps.length) return steps;
    steps = folded;
  }
}
