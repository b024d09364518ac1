// A tune value that nothing uses makes a search among equals, whose tie would look like an answer.
import { warning, type Diagnostic } from '../base/diagnostic.ts';
import { digestData } from '../base/digest.ts';
import type { Variant } from '../contract/kernel.ts';
import { PLACES, type Config } from '../plan/plan.ts';
import type { Candidates } from './candidates.ts';

/** The most values between a list's ends that are tried. */
const MOST_BETWEEN = 6;

/** Whether the values of `name` all make one Plan, with the other names at their first values and at their last. */
function isIdle(candidates: Candidates, variant: Variant, name: string, values: number[]): boolean {
  const workOf = (config: Config): string | undefined => {
    const planned = candidates.plan({ variant: variant.name, config });
    return planned.ok ? digestData({ ...planned.value.plan, config: null }, PLACES) : undefined;
  };
  return [0, -1].every((end) => {
    const others = Object.fromEntries(variant.tune.map((one) => [one.name, one.values.at(end)!]));
    const first = workOf({ ...others, [name]: values[0]! });
    // The ends are the likeliest to differ, and each try lowers the kernel.
    const rest = [values.at(-1)!, ...values.slice(1, -1).slice(0, MOST_BETWEEN)];
    return first !== undefined && rest.every((value) => workOf({ ...others, [name]: value }) === first);
  });
}

export function idleNames(candidates: Candidates): Diagnostic[] {
  return candidates.variants.flatMap((variant) =>
    variant.tune
      .filter(({ name, values }) => values.length > 1 && isIdle(candidates, variant, name, values))
      .map(({ name, span }) => {
        const advice = `Use it in the WGSL, as in \`@workgroup_size(${name})\`, or remove it.`;
        return warning('idle-tune', `Tuning \`${name}\` changes nothing that runs. ${advice}`, span);
      }),
  );
}
