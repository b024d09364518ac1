// Which tune configurations to try.
import type { Variant } from '../contract/kernel.ts';
import { combinationsOf } from '../plan/config.ts';
import type { Config } from '../plan/plan.ts';

/** A space of up to this many is tried whole. */
const WHOLE = 9;

/**
 * Configurations in the order worth trying, of which `where` may refuse any. A small space comes whole. Of a larger
 * one, the lists' last values come next, where a size most often outgrows something. Then a few have every value
 * between them, and the rest vary the pairing, for values that `where` refused.
 */
export function* configsOf(variant: Variant, set: Config): Generator<Config> {
  const tune = variant.tune.map((axis) =>
    Object.hasOwn(set, axis.name) ? { ...axis, values: [set[axis.name]!] } : axis,
  );
  const at = (place: (axis: number, length: number) => number): Config =>
    Object.fromEntries(
      tune.map(({ name, values }, axis) => [name, values[place(axis, values.length) % values.length]!]),
    );
  const count = combinationsOf([{ tune }]);
  const longest = Math.max(1, ...tune.map(({ values }) => values.length));
  yield at(() => 0);
  if (count > WHOLE) {
    yield at((_, length) => length - 1);
    // Lists move out of step, since a kernel that mixes up two tile sizes is right while they are equal.
    for (let i = 1; i < longest; i++)
      yield at((axis, length) => (length === 1 ? 0 : 1 + ((i - 1 + axis) % (length - 1))));
    for (let i = 1; i < longest; i++) for (const moved of tune.keys()) yield at((axis) => (axis === moved ? i : 0));
  }
  for (let index = 1; index < count; index++) {
    let rest = index;
    yield at((_, length) => [rest, (rest = Math.floor(rest / length))][0]!);
  }
}

/** Whether a configuration is worth a case, after those `tried`. */
export function isNew(config: Config, tried: Config[], variant: Variant): boolean {
  const names = Object.keys(config);
  if (combinationsOf([variant]) <= WHOLE) return tried.every((one) => names.some((name) => one[name] !== config[name]));
  return names.some((name) => tried.every((one) => one[name] !== config[name]));
}
