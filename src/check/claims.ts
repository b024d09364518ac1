// From all that was seen of a variant to what its contract claims. A claim holds only where something tested it.
import { counted, formatNumber } from '../base/count.ts';
import { isError, type Diagnostic, type Span } from '../base/diagnostic.ts';
import { listed } from '../base/suggest.ts';
import type { Kernel, Variant } from '../contract/kernel.ts';
import { combinationsOf } from '../plan/config.ts';
import type { Sanitized, Sanitizer } from '../verify/sanitized.ts';
import { coverageText, type Covered } from './coverage.ts';
import type { Claim, ClaimKind, Traffic, Witness } from './summary.ts';
import { viewsFor } from './views.ts';

/** What one result says. */
export interface Observation extends Witness, Pick<Sanitized, 'schedules' | 'subgroupSizes'> {
  generated: boolean;
  config: Record<string, number>;
  findings: Diagnostic[];
  untested: Sanitized['untested'];
  covered: Covered[];
  /** See `Sample`. */
  large: boolean;
  /** It ran to its end. */
  ran: boolean;
  /** Every output had a right answer to be compared with. */
  checked: boolean;
  /** An input reached the kernel other than dense. */
  strided: boolean;
  repeated: boolean;
}

type Assessment = Pick<Claim, 'status' | 'detail' | 'witness'>;

/** How far `bytes_moved` may lie outside what was measured: a formula leaves out edges and partial results. */
const COST_SLACK = 1.25;
const MOST_NAMED = 3;
const NO_REFERENCE = 'No reference says what is right.';

const untested = (detail: string): Assessment => ({ status: 'not-tested', detail, witness: null });
const held = (detail: string): Assessment => ({ status: 'held', detail, witness: null });
const cases = ({ length }: Observation[]): string => counted(length, 'case');

function broken(seen: Observation[], codes?: string[]): Assessment | undefined {
  const telling = ({ findings }: Observation): Diagnostic | undefined =>
    findings.find((one) => isError(one) && (codes?.includes(one.code) ?? true));
  const failed = seen.filter(telling);
  const [first] = failed;
  if (!first) return undefined;
  const more = failed.length > 1 ? ` and ${failed.length - 1} more` : '';
  const detail = `On \`${first.case}\`${more}: ${telling(first)!.message.split('\n')[0]}`;
  return { status: 'broken', detail, witness: { case: first.case, dtypes: first.dtypes } };
}

const noneText = (covered: Observation[]): string => `None was found on ${cases(covered)}.`;

function schedulesText(covered: Observation[]): string {
  const schedules = covered.reduce((sum, one) => sum + one.schedules!, 0);
  return `Order made no difference on ${cases(covered)}, under ${counted(schedules, 'schedule')} in all.`;
}

function subgroupsText(covered: Observation[]): string {
  const sizes = [...new Set(covered.flatMap((one) => one.subgroupSizes!))].sort((a, b) => a - b);
  return `The size made no difference on ${cases(covered)}, with subgroups of ${sizes.join(', ')}.`;
}

/** Large cases may be past the budget, so it holds if most of the generated ones were covered. */
function sanitizer(ran: Observation[], code: Sanitizer, textOf = noneText): Assessment {
  const missed = ran.filter((one) => one.untested[code]);
  const covered = ran.filter((one) => !one.untested[code]);
  const [gaps, tested] = [missed, covered].map((some) => some.filter(({ generated, large }) => generated && !large));
  const gap = covered.length === 0 ? missed[0] : gaps!.length >= tested!.length ? gaps![0] : undefined;
  if (gap) return untested(`On \`${gap.case}\`: ${gap.untested[code]}`);
  const names = [...new Set(missed.map((one) => one.case))];
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  const but = names.length > 0 ? ` Not tested on ${listed(names.slice(0, MOST_NAMED))}${more}.` : '';
  return held(textOf(covered) + but);
}

/** A kernel may read a byte many times and have a cache serve it, so anything from once each to all of them is fair. */
function cost(traffic: Traffic | null): Assessment {
  if (!traffic || traffic.declared === null) return untested('No dense case could be measured.');
  const { declared, distinct, accessed, ...witness } = traffic;
  const [says, once, all] = [Math.round(declared), distinct, accessed].map(formatNumber);
  const detail = `On \`${traffic.case}\` it comes to ${says} bytes. The kernel touched ${once}, with ${all} in all its accesses.`;
  const fair = declared * COST_SLACK >= distinct && declared <= accessed * COST_SLACK;
  return fair ? held(detail) : { status: 'broken', detail, witness };
}

export function claimsOf(kernel: Kernel, variant: Variant, seen: Observation[], traffic: Traffic | null): Claim[] {
  const ran = seen.filter((one) => one.ran);
  const checked = ran.filter((one) => one.checked);
  const claims: Claim[] = [];
  const claim = (
    kind: ClaimKind,
    title: string,
    breach: Assessment | undefined,
    otherwise: () => Assessment,
    span: Span = variant.span,
  ): void => {
    const idle = `It did not run. ${seen[0]?.findings[0]?.message.split('\n')[0] ?? ''}`.trimEnd();
    claims.push({ kind, title, span, ...(breach ?? (ran.length > 0 ? otherwise() : untested(idle))) });
  };
  const wrong = seen.filter(({ findings }) => findings.every(({ code }) => code !== 'layout-claim'));
  const heldIfChecked = (some: Observation[], detail: string): Assessment =>
    some.length > 0 ? held(detail) : untested(NO_REFERENCE);

  const generated = checked.filter((one) => one.generated);
  claim(
    'answers',
    'Gives the expected outputs',
    broken(wrong, ['mismatch', 'unwritten', 'property', 'loop-limit']),
    () =>
      ran.some((one) => one.generated)
        ? heldIfChecked(generated, coverageText(checked.map((one) => one.covered)))
        : untested('No case could be generated.'),
  );
  const { maxUlp, maxRelative, maxAbsolute, span: bounds } = variant.precision;
  if ((maxUlp ?? maxRelative ?? maxAbsolute) !== null)
    claim(
      'precision',
      'Within its precision bounds',
      broken(wrong, ['mismatch']),
      () => heldIfChecked(checked, `This held on ${cases(checked)}.`),
      bounds!,
    );
  claim('bounds', 'No access out of bounds', broken(seen, ['out-of-bounds']), () => sanitizer(ran, 'out-of-bounds'));
  claim('races', 'No data race', broken(seen, ['race']), () => sanitizer(ran, 'race'));
  claim('values', 'No undefined value reaches an output', broken(seen, ['undefined-value']), () =>
    sanitizer(ran, 'undefined-value'),
  );
  const ordered = ran.filter(({ schedules }) => schedules !== null);
  if (ordered.length > 0)
    claim('order', 'Right in any order of threads', broken(seen, ['order-dependent']), () =>
      sanitizer(ordered, 'order-dependent', schedulesText),
    );
  const grouped = ran.filter(({ subgroupSizes }) => subgroupSizes !== null);
  if (grouped.length > 0)
    claim('subgroups', 'Right at each subgroup size', broken(seen, ['subgroup-size']), () =>
      sanitizer(grouped, 'subgroup-size', subgroupsText),
    );

  if (
    kernel.inputs.some(
      ({ name, shape, layout }) => viewsFor(shape.length, variant.layouts.get(name) ?? layout).length > 0,
    )
  ) {
    const strided = ran.filter((one) => one.strided);
    const right = strided.filter((one) => one.checked && !one.findings.some(isError));
    claim('layouts', 'Takes the layouts that it accepts', broken(seen, ['layout-claim']), () => {
      if (strided.length === 0) return untested('No case with another layout ran.');
      return broken(strided)
        ? untested('It fails on dense inputs too.')
        : heldIfChecked(right, `It is correct on ${cases(right)} with a layout that is not dense.`);
    });
  }
  const served = kernel.keys
    .filter(({ dtypes }) => variant.dtypes?.includes(dtypes[0]!) ?? true)
    .map(({ dtypes }) => dtypes.join(' '));
  if (served.length > 1) {
    const missed = served.filter((key) => ran.every(({ dtypes }) => dtypes.join(' ') !== key));
    claim('dtypes', 'Serves each of its dtype keys', broken(seen), () =>
      missed.length > 0
        ? untested(`${listed(missed)} did not run.`)
        : heldIfChecked(checked, `All ${served.length} ran.`),
    );
  }
  const space = combinationsOf([variant]);
  if (space > 1) {
    const tried = new Set(ran.map(({ config }) => JSON.stringify(config))).size;
    const others = seen.filter(({ config }) => JSON.stringify(config) !== JSON.stringify(ran[0]?.config));
    const detail = `${tried} of ${formatNumber(space)} combinations ran.`;
    claim(
      'tuning',
      'Right with other tune values',
      broken(others),
      () => (tried > 1 ? heldIfChecked(checked, detail) : untested(detail)),
      variant.tune[0]!.span,
    );
  }
  if (variant.repeatable) {
    const repeated = ran.filter((one) => one.repeated);
    const elsewhere = variant.repeatable.anyHardware ? ' Other hardware was not tested.' : '';
    claim(
      'determinism',
      'The same bits on every run',
      broken(seen, ['not-deterministic']),
      () =>
        repeated.length > 0
          ? held(`The bits were the same on ${cases(repeated)}, each run again.${elsewhere}`)
          : untested('Only a right result is run again.'),
      variant.repeatable.span,
    );
  }
  const hosts = kernel.outputs.flatMap(({ start }) => (start.kind === 'input' ? start.input : []));
  const kept = hosts.length > 0 ? `Changes no input but ${listed(hosts)}` : 'Changes no input';
  claim('aliasing', kept, broken(seen, ['input-changed']), () => held(`This held on ${cases(ran)}.`));
  if (variant.cost.bytesMoved)
    claim('cost', 'Moves about `bytes_moved`', undefined, () => cost(traffic), variant.cost.bytesMoved.span);
  return claims;
}
