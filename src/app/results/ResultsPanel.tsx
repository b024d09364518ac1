import './results.css';
import { lazy, type JSX } from 'react';
import { isError } from '../../base/diagnostic.ts';
import { chosenKernel, type KernelOutline } from '../core/outline.ts';
import { ProblemList } from '../problems/ProblemList.tsx';
import { runNow } from '../runs/runner.ts';
import { useRun, type Row } from '../runs/store.ts';
import { Deferred } from '../ui/Deferred.tsx';
import { Message } from '../ui/Message.tsx';
import { useWorkspace } from '../workspace/store.ts';
import { keyName } from './Choices.tsx';
import { focusedRow, useFocus } from './focus.ts';
import { Footnotes } from './Footnotes.tsx';
import { NoWebGpu } from './NoWebGpu.tsx';
import { ResultRow } from './ResultRow.tsx';

const Outputs = lazy(() => import('../heatmap/Outputs.tsx'));

/** Rows that compete: those of one case and key, in the contract's order. */
function groupsOf(rows: Row[], kernel: KernelOutline | undefined): [title: string, rows: Row[]][] {
  const groups = new Map<string, Row[]>();
  const order = ({ result }: Row): number => kernel?.variants.findIndex(({ name }) => name === result.variant) ?? 0;
  for (const row of rows) {
    const title = `${row.result.case} · ${keyName(row.result.dtypes, kernel?.keys ?? [])}`;
    groups.set(title, [...(groups.get(title) ?? []), row]);
  }
  return [...groups].map(([title, group]) => [title, group.sort((a, b) => order(a) - order(b))]);
}

/** Says why there are no results. */
function NoResults(): JSX.Element | null {
  const { adapter, consent, phase, problems, outline } = useRun();
  const errors = problems.filter(isError);
  if (consent !== null) {
    return (
      <div className="callout">
        <h2>This project waits for you to run it</h2>
        <p>
          <Message text={consent} />
        </p>
        <p className="muted">It could keep your GPU busy for a long time. If someone else wrote it, read it first.</p>
        <button className="button primary" onClick={runNow}>
          Run anyway
        </button>
      </div>
    );
  }
  if (adapter === null) {
    return (
      <div className="callout">
        <NoWebGpu />
      </div>
    );
  }
  if (errors.length > 0) {
    return (
      <div className="callout">
        <h2>Nothing can run until this is fixed</h2>
        <ProblemList problems={errors} />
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

export function ResultsPanel(): JSX.Element {
  const rows = useRun(({ rows }) => rows);
  const run = useRun(({ run }) => run);
  const kernel = useRun(({ outline, choice }) => chosenKernel(outline?.kernels ?? [], choice));
  const file = useWorkspace(({ file }) => file);
  const picked = useFocus(({ picked }) => picked);

  const edited = kernel?.variants.filter(({ files }) => files.includes(file ?? '')).map(({ name }) => name) ?? [];
  const focused = focusedRow(rows, picked, edited);
  const groups = groupsOf(rows, kernel);
  return (
    <div className="scroll results" tabIndex={0}>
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
                  stale={row.run !== run}
                  drawn={row === focused}
                  longestNs={longestNs}
                />
              ))}
            </ul>
            {group === groups.at(-1)![1] && <Footnotes />}
            {focused && group.includes(focused) && (
              <Deferred what="the heatmaps">
                <Outputs row={focused} stale={focused.run !== run} />
              </Deferred>
            )}
          </section>
        );
      })}
    </div>
  );
}
