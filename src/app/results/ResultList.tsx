import type { JSX } from 'react';
import { isError } from '../../base/diagnostic.ts';
import type { SentTime } from '../../share/extras.ts';
import { ProblemList } from '../problems/ProblemList.tsx';
import { runNow } from '../session/runs.ts';
import { useIsStale } from '../session/stale.ts';
import { kernelOf, useSession, type Row } from '../session/store.ts';
import { chosenRow } from '../session/variant.ts';
import { SentNote, useSentTimes } from '../share/SentTimes.tsx';
import { Message } from '../ui/text.tsx';
import { ResultRow } from './ResultRow.tsx';
import { groupsOf } from './words.ts';

/** Says why there are no results. */
function NoResults(): JSX.Element | null {
  const { heldReason, phase, diagnostics, outline } = useSession();
  const errors = diagnostics.filter(isError);
  if (heldReason !== null) {
    return (
      <div className="callout">
        <h2>This project waits for you to run it</h2>
        <p>
          <Message text={heldReason} />
        </p>
        <p className="muted">It could keep your GPU busy for a long time. If someone else wrote it, read it first.</p>
        <button className="button primary" onClick={runNow}>
          Run anyway
        </button>
      </div>
    );
  }
  if (errors.length > 0) {
    return (
      <div className="callout">
        <h2>Nothing can run until this is fixed</h2>
        <ProblemList diagnostics={errors} />
      </div>
    );
  }
  if (phase !== 'done') return null;
  const text = outline?.kernels.length
    ? 'Nothing ran. A kernel needs `cases` and `variants` in its contract.'
    : 'There is no kernel to run. A `.fkc.md` file with an `fkc` block for the WebGpu backend declares one.';
  return (
    <p className="empty">
      <Message text={text} />
    </p>
  );
}

/** A row for each variant, under each case and key that ran. */
export function ResultList(): JSX.Element {
  const rows = useSession(({ rows }) => rows);
  const isStale = useIsStale();
  const kernel = useSession(kernelOf);
  const chosen = useSession(chosenRow);
  const sent = useSentTimes();
  if (rows.length === 0) return <NoResults />;

  const groups = groupsOf(rows, kernel);
  // A wrong kernel has no time here, whatever the sender says.
  const sentFor = ({ key, result: { verdict } }: Row): SentTime | undefined =>
    verdict === 'fail' || verdict === 'error' ? undefined : sent.get(key);
  return (
    <>
      {groups.map(([title, group]) => {
        const longestNs = Math.max(...group.map(({ result }) => result.timing?.highNs ?? 0));
        return (
          <section key={groups.length > 1 ? title : null} aria-label={`Results of ${title}`}>
            {groups.length > 1 && <h2 className="group-title mono">{title}</h2>}
            <ul className="result-list">
              {group.map((row) => (
                <ResultRow
                  key={row.result.variant}
                  row={row}
                  stale={isStale(row)}
                  chosen={row === chosen}
                  longestNs={longestNs}
                  sent={sentFor(row)}
                />
              ))}
            </ul>
          </section>
        );
      })}
      <SentNote times={rows.flatMap((row) => sentFor(row) ?? [])} />
    </>
  );
}
