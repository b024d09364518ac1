import { CircleCheck, CircleMinus } from 'lucide-react';
import { useMemo, type JSX } from 'react';
import type { OpCoverage } from '../../contract/fuel/registry/coverage.ts';
import { describePrecision } from '../../contract/fuel/registry/floor.ts';
import type { Amount } from '../../contract/fuel/registry/formula.ts';
import type { EntryRanking, RankedEntry } from '../../contract/fuel/registry/rank.ts';
import { entryName } from '../../contract/fuel/registry/registry.ts';
import { formatTime } from '../../verify/format.ts';
import { usePage } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { Picker } from '../ui/Picker.tsx';
import { Message } from '../ui/text.tsx';
import { askAbout, FenceLink, fill, RecordLink } from './browsing.tsx';
import { PortLink } from './port.tsx';
import { QueryForm } from './QueryForm.tsx';

const SHOWN = 200;
const REASONS = { precision: 'precision', layout: 'layout', copy: 'its dense copy', cost: 'cost' };

const time = ({ value }: Amount): string => (value === null ? 'unknown' : formatTime(value));

function Rival({ one }: { one: RankedEntry }): JSX.Element {
  const { lost, why, record, precision, downgraded, kernelNs, copyNs, totalNs } = one;
  return (
    <li data-lost={lost ?? undefined}>
      {lost ? <CircleMinus className="muted" /> : <CircleCheck className="good" />}
      <p>
        <RecordLink place={one} name={entryName(one)} /> <span className="muted">{record.backend}</span>{' '}
        <b className={lost ? undefined : 'good'}>{lost ? `loses on ${REASONS[lost]}` : 'wins'}</b>
      </p>
      <p className="estimate">
        {copyNs.value !== 0 && (
          <small>
            {time(kernelNs)} + copy {time(copyNs)} ={' '}
          </small>
        )}
        <b>{time(totalNs)}</b>
      </p>
      <p className="why">
        <Message text={why} />
      </p>
      <small className="why">
        {downgraded ? 'unaudited by the ledger' : `precision: ${describePrecision(precision)}`} · <FenceLink at={one} />
        <PortLink file={one.file} line={one.line} backend={record.backend} dtypes={record.dtypes} />
      </small>
    </li>
  );
}

function Rivals({ ranking: { candidates, certain } }: { ranking: EntryRanking }): JSX.Element {
  return (
    <>
      {candidates[0]!.lost && (
        <p className="hint bad" role="status">
          No candidate can serve this call.
        </p>
      )}
      {!certain && (
        <p className="hint warn" role="status">
          A cost is unknown, so the winner may not be the fastest.
        </p>
      )}
      <ol className="rivals" aria-label="Candidates">
        {candidates.slice(0, SHOWN).map((one, i) => (
          <Rival key={i} one={one} />
        ))}
      </ol>
      <p className="hint">
        {candidates.length > SHOWN && `${candidates.length - SHOWN} more rank lower. `}
        Times are a planner’s estimates from the contracts’ formulas, not measurements.
      </p>
    </>
  );
}

export function QueryView({ coverage }: { coverage: OpCoverage }): JSX.Element {
  const { op: wanted, form } = useSession(({ browsing }) => browsing);
  const ledger = usePage(({ ledger }) => ledger);
  const ops = useMemo(
    () => coverage.rows.filter(({ kind, op }, i, rows) => rows[i - 1]?.op !== op || rows[i - 1]!.kind !== kind),
    [coverage],
  );
  const found = ops.find(({ kind, op }) => op === wanted?.op && kind === wanted.kind);
  // A typo may hide the op that was asked about. Its last answer then stays, greyed.
  const isHidden = wanted !== null && !found;
  const picked = found ?? wanted ?? ops[0]!;
  const { kind, op } = picked;
  const answer = useJob(isHidden ? null : { query: 'answer', args: [ledger, { kind, op }, form] });
  const answered = answer.data;
  return (
    <>
      <div className="toolbar">
        <Picker
          label="Op"
          options={isHidden ? [...ops, picked] : ops}
          picked={picked}
          text={(row) => (row.kind === 'fused' ? `${row.op} (fused)` : row.op)}
          onPick={(row) => askAbout(row)}
        />
        {answered && (
          <Picker
            label="Dtypes"
            options={answered.keys}
            picked={answered.keys.find((key) => key.join() === answered.dtypes.join())!}
            text={(key) => key.join(', ')}
            onPick={(dtypes) => fill({ dtypes })}
          />
        )}
        {isHidden && <span className="warn">No contract has a record of this op now.</span>}
      </div>
      {answered && (
        <div className="scroll">
          <QueryForm answered={answered} />
          <div data-stale={answer.stale || undefined}>
            {answered.ranking.ok ? (
              <Rivals ranking={answered.ranking.value} />
            ) : (
              <p className="hint bad" role="status">
                <Message text={answered.ranking.diagnostics[0]!.message} />
              </p>
            )}
          </div>
        </div>
      )}
    </>
  );
}
