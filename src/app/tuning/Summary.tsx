import type { JSX } from 'react';
import { counted, formatNumber } from '../../base/count.ts';
import { policyOf } from '../../tune/policy.ts';
import { idOf } from '../../tune/space.ts';
import { isCutShort, WHY_ENDED, type Decision, type DecisionSource } from '../../tune/types.ts';
import { coverageText, formatSpeedup, formatTime, launchText } from '../../verify/format.ts';
import { AddReference } from '../results/AddReference.tsx';
import { LargerCaseLink } from '../results/LargerCaseLink.tsx';
import { usePage } from '../session/page.ts';
import { useBusy } from '../session/useJob.ts';
import { Facts, Message } from '../ui/text.tsx';
import { adopt } from './control.ts';
import { isTimed, type Ranked } from './ranking.ts';
import type { Sheet } from './sheets.ts';

const SOURCES: Record<DecisionSource, string> = {
  tuned: 'searched for on this page.',
  'memory-cache': 'from the cache in memory.',
  'disk-cache': 'from the cache in this browser’s storage, and verified again.',
  chosen: 'the contract has adopted it, and no search is cached here.',
  'cache-miss': 'the cache has no decision for this text, case and policy.',
  disabled: 'the policy’s `mode` turns tuning off.',
  busy: 'another search had the device.',
  nested: 'it was asked for inside another search.',
  'validation-unavailable': 'nothing says what is right. To tune, add a `reference`, or give the case its `outputs`.',
};

const WHEN = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' });

type Fact = Parameters<typeof Facts>[0]['facts'][number];

function Named({ id, ranking }: { id: string; ranking: Ranked[] }): JSX.Element {
  const one = ranking.find((one) => one.id === id);
  return (
    <>
      <b className="mono">{id}</b> {one && isTimed(one) && <span className="muted">{formatTime(one.medianNs)}</span>}
    </>
  );
}

function factsOf(decision: Decision, ranking: Ranked[], minSpeedup: number): Fact[] {
  const { winner, baseline, speedup, source, search, combinations, calls, chosen, sanitized, launchBound, caches } =
    decision;
  const from: Fact = ['Source', <Message text={`\`${source}\`: ${SOURCES[source]}`} />];
  const adopted: Fact[] = chosen
    ? [
        [
          'Chosen',
          <>
            <b className="mono">{idOf(chosen)}</b>, which runs and exports use
          </>,
        ],
      ]
    : [];
  if (!search) {
    const first = winner ? <>{idOf(winner)}, the first eligible candidate</> : 'No candidate is eligible';
    return [adopted[0] ?? ['Untuned', first], from, ['Space', counted(combinations, 'combination')]];
  }
  const tried = `${formatNumber(search.tried)} of ${counted(combinations, 'combination')} in ${search.seconds.toFixed(1)} s`;
  const when = source === 'tuned' ? '' : `, on ${WHEN.format(search.at)}`;
  const searched: Fact = [
    'Search',
    `${search.strategy}: ${tried}${caches ? ` with ${caches} caches` : ''}, until ${WHY_ENDED[search.ended]}${when}`,
  ];
  if (!winner) return [['Winner', 'None: no candidate that was tried is right.'], ...adopted, from, searched];
  const gain =
    idOf(winner) === idOf(baseline!) ? (
      `None: it is the baseline, and nothing right was shown to be ${minSpeedup}× as fast.`
    ) : (
      <>
        <b>{launchBound?.baselineToo ? 'launch-bound' : formatSpeedup(speedup!)}</b>{' '}
        {launchBound?.baselineToo ? 'like' : 'over'} the baseline, <span className="mono">{idOf(baseline!)}</span>
      </>
    );
  const bound = launchBound && (
    <>
      {launchText(launchBound.launchNs)}{' '}
      {launchBound.larger && <LargerCaseLink kernel={decision.kernel} larger={launchBound.larger} />}
    </>
  );
  const called = [...new Set(calls.map((call) => `${call.kernel} as ${idOf(call)}`))].join('; ');
  return [
    [isCutShort(search) ? 'Best so far' : 'Winner', <Named id={idOf(winner)} ranking={ranking} />],
    ...(called ? [['It calls', called] satisfies Fact] : []),
    ['Speed-up', gain],
    ...(launchBound ? [['Launch-bound', bound] satisfies Fact] : []),
    ...(sanitized ? [['Sanitizers', coverageText(sanitized, decision.case)] satisfies Fact] : []),
    ...adopted,
    from,
    searched,
  ];
}

/** The decision for the text as it is, or how its search stands. */
export function Summary({ sheet, ranking }: { sheet: Sheet; ranking: Ranked[] }): JSX.Element | null {
  const changes = usePage(({ policy }) => policy);
  const busy = useBusy('tuning');
  const { answer, leads, problem, candidates, stale } = sheet;
  if (!answer && stale) return null;
  if (!answer) {
    const facts: Fact[] = [
      ['Best so far', leads.length > 0 ? <Named id={leads.at(-1)!.id} ranking={ranking} /> : 'None yet'],
      ['Tried', `${formatNumber(candidates.length)} of ${counted(problem.combinations, 'combination')}`],
    ];
    return (
      <div className="decision">
        <Facts facts={facts} />
      </div>
    );
  }
  const { source, search, winner, calls, chosen } = answer;
  const writable =
    search && winner && String([winner, ...calls].map(idOf)) !== String(chosen && [chosen, ...chosen.calls].map(idOf));
  return (
    <div className="decision" data-source={source}>
      <Facts facts={factsOf(answer, ranking, policyOf(changes).minSpeedup)} />
      {source === 'validation-unavailable' && <AddReference kernel={answer.kernel} />}
      {writable && !busy && (
        <button
          className="button"
          title="Record it in the contract, for runs and exports of this case"
          onClick={() => void adopt(answer)}
        >
          Use this configuration
        </button>
      )}
    </div>
  );
}
