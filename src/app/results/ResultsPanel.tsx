import './results.css';
import { lazy, type JSX } from 'react';
import { isError } from '../../base/diagnostic.ts';
import type { SentTime } from '../../share/extras.ts';
import { ProblemList } from '../problems/ProblemList.tsx';
import { usePage } from '../session/page.ts';
import { runNow } from '../session/runs.ts';
import { useIsStale } from '../session/stale.ts';
import { focusedRow, kernelOf, useSession, type Row } from '../session/store.ts';
import { SentNote, useSentTimes } from '../share/SentTimes.tsx';
import { Deferred } from '../ui/Deferred.tsx';
import { Message } from '../ui/text.tsx';
import { Footnotes } from './Footnotes.tsx';
import { ResultRow } from './ResultRow.tsx';
import { groupsOf } from './words.ts';

const Printed = lazy(() => import('./Printed.tsx'));
const PlayView = lazy(() => import('../play/PlayView.tsx'));
const Outputs = lazy(() => import('../heatmap/Outputs.tsx'));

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

/** A contract with a passing typo has no kernel, and its last one plays on. */
function Playing(): JSX.Element | null {
  const plays = useSession(
    (session) => session.heldReason === null && (kernelOf(session)?.plays ?? session.play.opened),
  );
  const adapter = usePage(({ adapter }) => adapter);
  if (!plays || !adapter) return null;
  if (adapter.simulator)
    return <p className="empty">This kernel plays as an animation in a browser that has WebGPU.</p>;
  return (
    <Deferred what="the player">
      <PlayView />
    </Deferred>
  );
}

/** The row whose prints and logs to show. A kernel that was stopped has no outputs, and may still have printed. */
function printingRow(rows: Row[], picked: string | null, edited: string[]): Row | undefined {
  const chosen = rows.filter(({ key }) => key === picked);
  const inOrder = [...chosen, ...rows.filter(({ result }) => edited.includes(result.variant)), ...rows];
  return inOrder.find(({ result }) => result.prints) ?? inOrder.find(({ result }) => result.logs);
}

export function ResultsPanel(): JSX.Element {
  const rows = useSession(({ rows }) => rows);
  const isStale = useIsStale();
  const kernel = useSession(kernelOf);
  const file = useSession(({ file }) => file);
  const picked = useSession(({ focus }) => focus.picked);
  const sent = useSentTimes();

  const edited = kernel?.variants.filter(({ files }) => files.includes(file ?? '')).map(({ name }) => name) ?? [];
  const focused = focusedRow(rows, picked, edited);
  const printing = printingRow(rows, picked, edited);
  const groups = groupsOf(rows, kernel);
  // A wrong kernel has no time here, whatever the sender says.
  const sentFor = ({ key, result: { verdict } }: Row): SentTime | undefined =>
    verdict === 'fail' || verdict === 'error' ? undefined : sent.get(key);
  return (
    <div className="scroll results" tabIndex={0}>
      <Playing />
      {rows.length === 0 && <NoResults />}
      {groups.map(([title, group]) => {
        const longestNs = Math.max(...group.map(({ result }) => result.timing?.highNs ?? 0));
        return (
          <section key={title} aria-label={`Results of ${title}`}>
            {groups.length > 1 && <h2 className="group-title mono">{title}</h2>}
            <ul className="result-list">
              {group.map((row) => (
                <ResultRow
                  key={row.key}
                  row={row}
                  stale={isStale(row)}
                  drawn={row === focused}
                  longestNs={longestNs}
                  sent={sentFor(row)}
                />
              ))}
            </ul>
            {group === groups.at(-1)![1] && (
              <Footnotes>
                <SentNote times={rows.flatMap((row) => sentFor(row) ?? [])} />
              </Footnotes>
            )}
            {printing && group.includes(printing) && (
              <Deferred what="the printed values">
                <Printed row={printing} stale={isStale(printing)} />
              </Deferred>
            )}
            {focused && group.includes(focused) && (
              <Deferred what="the heatmaps">
                <Outputs row={focused} stale={isStale(focused)} />
              </Deferred>
            )}
          </section>
        );
      })}
    </div>
  );
}
