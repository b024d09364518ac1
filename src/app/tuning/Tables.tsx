import { useState, type CSSProperties, type JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import { idOf } from '../../tune/space.ts';
import { formatSpeedup, formatTime } from '../../verify/format.ts';
import { keyName } from '../results/words.ts';
import { update, useSession } from '../session/store.ts';
import { heads, LongTable } from '../ui/LongTable.tsx';
import { matcher, SearchBox } from '../ui/search.tsx';
import { Message, SourceLink } from '../ui/text.tsx';
import { isTimed, type Ranked } from './ranking.ts';
import type { Sheet } from './sheets.ts';

/** Several cases' decisions. Pressing one shows its charts. */
export function CaseTable({ sheets, shown }: { sheets: Sheet[]; shown: Sheet }): JSX.Element {
  const open = useSession(({ tuning }) => tuning.open);
  const keys = [...new Map(sheets.map(({ problem }) => [problem.dtypes.join(), problem.dtypes])).values()];
  return (
    <div className="case-table" style={{ '--rows': sheets.length } as CSSProperties}>
      <LongTable
        label="Decisions"
        head={heads(['case', '32%'], ['winner'], ['speed-up', '6rem', true], ['source', '8.5rem'])}
        rows={sheets}
        current={sheets.indexOf(shown)}
        cells={({ key, problem, answer, stale }) => (
          <>
            <td>
              <button className="link mono" onClick={() => update('tuning', { picked: key })}>
                {problem.case}
                {keys.length > 1 && ` · ${keyName(problem.dtypes, keys)}`}
              </button>
            </td>
            <td className="mono">
              {(answer?.search || answer?.source === 'chosen') &&
                (answer.winner ? idOf(answer.winner) : 'none is right')}
            </td>
            <td className="number">
              {answer?.launchBound?.baselineToo ? 'launch-bound' : answer?.speedup && formatSpeedup(answer.speedup)}
            </td>
            <td className="muted">
              {answer?.source ?? (stale ? 'out of date' : key === open ? 'searching…' : 'undecided')}
            </td>
          </>
        )}
      />
    </div>
  );
}

function cellsOf(one: Ranked, decided: boolean): JSX.Element {
  const { id, status, reason, finding, best, baseline, spread, samples } = one;
  const roles = [best && (decided ? 'winner' : 'best'), baseline && 'baseline'].filter(Boolean).join(', ');
  return (
    <>
      <td className="wraps">
        <span className="mono">{id}</span> <b>{roles}</b>
        {reason && (
          <small>
            <Message text={reason.slice(0, 400)} /> {finding && <SourceLink at={finding} />}
          </small>
        )}
      </td>
      <td data-status={status}>{status}</td>
      <td className="number">{isTimed(one) && formatTime(one.medianNs)}</td>
      <td className="number">{isTimed(one) && formatSpeedup(one.slowdown)}</td>
      <td className="number">{spread !== null && `${(100 * spread).toFixed(1)}%`}</td>
      <td className="number">{samples > 0 && formatNumber(samples)}</td>
    </>
  );
}

export function CandidateTable({ ranking, decided }: { ranking: Ranked[]; decided: boolean }): JSX.Element {
  const [search, setSearch] = useState('');
  const matches = matcher(search);
  return (
    <section className="candidate-table" aria-label="Table of candidates">
      <header>
        <h3>Candidates, with reasons</h3>
        <SearchBox label="Filter by name, status or reason" value={search} onChange={setSearch} />
      </header>
      <p className="footnote">
        Medians are taken at different moments.{' '}
        {decided
          ? '“Over best” is from paired samples, so it holds where the machine’s speed drifts.'
          : 'Paired samples decide at the end.'}
      </p>
      <LongTable
        label="Candidates"
        head={heads(
          ['candidate'],
          ['status', '6rem'],
          ['median', '5.4rem', true],
          ['over best', '5.2rem', true],
          ['spread', '4.4rem', true],
          ['samples', '5rem', true],
        )}
        rows={ranking.filter(({ id, status, reason }) => matches(id, status, reason ?? ''))}
        cells={(one) => cellsOf(one, decided)}
      />
    </section>
  );
}
