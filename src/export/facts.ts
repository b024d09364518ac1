// What an export says of itself.
import { counted } from '../base/count.ts';
import type { AdapterDetails } from '../gpu/adapter.ts';
import { idOf } from '../tune/space.ts';
import { isCutShort, WHY_ENDED, type Decision, type DecisionSource } from '../tune/types.ts';
import { coverageText, formatSpeedup } from '../verify/format.ts';
import { freeIn, idOfBuilt, valuesText, type Built } from './build.ts';
import type { Member, Programs } from './programs.ts';
import type { Fact } from './types.ts';

/** `narrowed`: the kernel has other variants, which the tuner was not given. */
export function choiceText(source: DecisionSource | 'fixed', decision: Decision | null, narrowed: boolean): string {
  if (source === 'chosen') return "adopted: the contract's `chosen` names it for this case";
  if (!decision) return 'not tuned: the variant and its tune values were given';
  const { search, winner, baseline, speedup } = decision;
  const within = narrowed ? ' of this variant' : '';
  if (!search) {
    const why =
      source === 'disabled'
        ? 'tuning is disabled'
        : source === 'validation-unavailable'
          ? 'tuning needs a reference'
          : 'the tuning cache has no winner for this case';
    return `not tuned: the baseline${within}, since ${why}`;
  }
  const early =
    search.ended === 'exhausted' || search.ended === 'converged' ? '' : `, searched until ${WHY_ENDED[search.ended]}`;
  const rank = isCutShort(search) ? 'the best so far' : 'the tuned winner';
  const ranked = `${rank} of ${counted(search.tried, 'candidate')}${within}${early}`;
  if (idOf(winner!) === idOf(baseline!)) return `${ranked}: the baseline, which nothing beat`;
  return `${ranked}: ${formatSpeedup(speedup!)} the speed of the baseline, ${idOf(baseline!)}`;
}

/** Which values are free, where the Program was verified, and why the others are fixed. */
function valueFacts({ shipment, trials }: Built): Fact[] {
  const { values, fixed, conditions } = shipment.program;
  const free = freeIn(shipment);
  const needed = conditions
    .map(([, text]) => text)
    .filter((text) => !/ to be (a whole number|true or false)/.test(text));
  const facts: Fact[] = [];
  if (free.length > 0)
    facts.push(['Free', free.join(', ') + (needed.length > 0 ? `; it needs ${needed.join(', ')}` : '')]);
  for (const [verdict, lead] of [
    ['pass', 'the module also passed at'],
    ['unverified', 'the module ran, with no reference, at'],
  ]) {
    const at = trials.filter((one) => one.verdict === verdict).map(({ changed }) => valuesText(changed));
    if (at.length > 0) facts.push(['Sizes', `${lead} ${[...new Set(at)].join('; ')}`]);
  }
  for (const [name, why] of Object.entries(fixed)) facts.push(['Fixed', `${name}=${values[name]}: ${why}`]);
  return facts;
}

/** Of a module with more than one Program or case: how it picks, and each Program after the first. */
export function summaryOf({ members, needs }: Programs, sweep: string | null): Fact[] {
  const casesOf = ({ cases }: Member): string => cases.join(', ');
  const facts: Fact[] = [];
  if (sweep !== null) {
    const picks = 'each call takes, of the programs that serve it, the one that was chosen for the nearest size';
    facts.push(['Sweep', `${sweep}: ${picks}. The one above is for ${casesOf(members[0]!)}`]);
  }
  if (needs.optionalFeatures.length > 0)
    facts.push(['Optional', `${needs.optionalFeatures.join(', ')}: a device that lacks this gets another program`]);
  for (const member of members.slice(1)) {
    const { features } = member.shipment.program;
    const needing = features.length > 0 ? `needs ${features.join(', ')}` : 'needs no feature';
    const verdict = member.unverified ? 'unverified' : 'pass';
    facts.push(
      ['Program', `${idOfBuilt(member)}, for ${casesOf(member)}; it ${needing}; ${verdict}`],
      ...valueFacts(member),
    );
  }
  return facts;
}

export function factsOf(built: Built, choice: string, adapter: AdapterDetails): Fact[] {
  const { problem, shipped: verified, planned } = built;
  const { kernel, case: one, key } = problem;
  const values = valuesText(planned.program.values);
  const calls = planned.calls.map((call) => `${call.workload.kernel.name}: ${idOf(call)}`);
  const elsewhere = verified.verdict === 'pass' ? ' at other values' : '';
  const verdict = built.unverified
    ? `unverified: it runs, but no reference says that it is right${elsewhere}`
    : "pass, on this case's data";
  return [
    ['Kernel', `${kernel.name} (${key.dtypes.join(', ')})${key.absent ? `, without ${key.absent}` : ''}`],
    ['Case', values ? `${one.name} (${values})` : one.name],
    ['Variant', idOfBuilt(built)],
    ...[...new Set(calls)].map((call): Fact => ['Calls', call]),
    ['Choice', choice],
    ['Verdict', verdict],
    ['Sanitizers', coverageText(verified.coverage, one.name)],
    ...valueFacts(built),
    ...verified.findings.map(({ message }): Fact => ['Warning', message]),
    [
      'Adapter',
      adapter.software
        ? `${adapter.name}, which runs on the CPU: on a GPU the kernel can still fail, and another variant may be faster`
        : adapter.name,
    ],
  ];
}
