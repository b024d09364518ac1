import './problems.css';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { useState, type JSX } from 'react';
import { isError } from '../../base/diagnostic.ts';
import { useChecking } from '../check/activity.ts';
import { useRun } from '../runs/store.ts';
import { ProblemList } from './ProblemList.tsx';

/** One line that keeps its height as problems come and go, so that the editor stays still. It opens to the whole list. */
export function Problems(): JSX.Element {
  const ofRun = useRun(({ problems }) => problems);
  const ofCheck = useChecking(({ findings }) => findings);
  const problems = [...ofRun, ...ofCheck].sort((a, b) => Number(isError(b)) - Number(isError(a)));
  const stale = useRun(({ run, problemsRun }) => run !== problemsRun);
  const [open, setOpen] = useState(false);
  return (
    <section className="problems" aria-label="Problems" data-open={open} data-stale={stale || undefined}>
      <button className="button quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
        {open ? <ChevronDown /> : <ChevronUp />}
        Problems ({problems.length})
      </button>
      <div className="problems-body">
        <ProblemList problems={open ? problems : problems.slice(0, 1)} />
      </div>
    </section>
  );
}
