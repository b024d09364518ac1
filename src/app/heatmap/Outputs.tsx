import type { JSX } from 'react';
import { subjectOf, type Subject } from '../../verify/result.ts';
import { choose } from '../session/runs.ts';
import type { Row } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { Drawing } from './Drawing.tsx';

/** A run of several cases keeps the outputs of the last alone. */
function NotKept({ subject }: { subject: Subject }): JSX.Element {
  return (
    <p className="outputs stack muted">
      <button className="link" onClick={() => choose({ case: subject.case, dtypes: subject.dtypes })}>
        Run this case alone to draw the outputs of {subject.variant}
      </button>
    </p>
  );
}

/** The outputs of one result. They are fetched after its verdict is on the screen, and never hold it up. */
export default function Outputs({ row, stale }: { row: Row; stale: boolean }): JSX.Element | null {
  const { key, run } = row;
  const job = useJob(stale ? null : { query: 'outputs', args: [subjectOf(key)] }, { about: run });
  if (!job.data) return job.stale ? null : <NotKept subject={row.result} />;
  return (
    <section className="outputs stack" aria-label="Outputs" data-stale={job.stale || undefined}>
      <Drawing subject={job.answered!.args[0]} views={job.data} settled={!job.stale} />
    </section>
  );
}
