import { useMemo, type JSX } from 'react';
import { subjectOf } from '../../engine/result.ts';
import type { Subject } from '../../engine/types.ts';
import { choose } from '../runs/runner.ts';
import { useCore, type Question } from '../runs/useCore.ts';
import type { Row } from '../session/store.ts';
import { Drawing, type Drawn } from './Drawing.tsx';

/** A run of several cases keeps the outputs of the last alone. */
function NotKept({ subject }: { subject: Subject }): JSX.Element {
  return (
    <p className="outputs muted">
      <button className="link" onClick={() => choose({ case: subject.case, dtypes: subject.dtypes })}>
        Run this case alone to draw the outputs of {subject.variant}
      </button>
    </p>
  );
}

/** The outputs of one result. They are fetched after its verdict is on the screen, and never hold it up. */
export default function Outputs({ row, stale }: { row: Row; stale: boolean }): JSX.Element | null {
  const { key, run } = row;
  const ask = useMemo((): Question<Drawn | null> | null => {
    if (stale) return null;
    return async (core) => {
      const subject = subjectOf(key);
      const views = await core.outputs(subject);
      return views && { subject, views };
    };
  }, [key, stale]);
  const answer = useCore(ask, run);
  if (!answer?.value) return answer && !answer.stale ? <NotKept subject={row.result} /> : null;
  return (
    <section className="outputs" aria-label="Outputs" data-stale={answer.stale || undefined}>
      <Drawing {...answer.value} settled={!answer.stale} />
    </section>
  );
}
