import type { JSX } from 'react';
import type { Verdict } from '../../verify/result.ts';
import { outcomeFor } from '../check/outcome.ts';
import { usePage } from '../session/page.ts';
import { cancelRun, choose } from '../session/runs.ts';
import { isStale } from '../session/stale.ts';
import { useSession, type Session } from '../session/store.ts';
import { Picker } from '../ui/Picker.tsx';
import { chosenKernel, selectionOf } from '../worker/outline.ts';
import { keyName } from './words.ts';

const VERDICTS: Verdict[] = ['fail', 'error', 'pass', 'unverified', 'skipped'];

function statusOf(session: Session): string {
  const { phase, rows } = session;
  switch (phase) {
    // One word for both, so that starting a run paints nothing: painting would compete with it for the GPU.
    case 'waiting':
    case 'running':
      return rows.length > 0 ? 'Updating…' : 'Starting…';
    case 'held':
      return 'Not run';
    case 'cancelled':
    case 'broken': {
      const word = phase === 'cancelled' ? 'Cancelled' : 'Stopped';
      return rows.some((row) => isStale(row, session)) ? `${word}: grey results are out of date` : word;
    }
    case 'done': {
      const counts = VERDICTS.flatMap((verdict) => {
        const count = rows.filter(({ result }) => result.verdict === verdict).length;
        return count > 0 ? `${count} ${verdict}` : [];
      }).join(', ');
      const broken = rows.filter(({ result }) => outcomeFor(result, session)?.status === 'broken').length;
      return broken > 0 ? `${counts}; Check broke ${broken}` : counts;
    }
  }
}

function Progress(): JSX.Element {
  const progress = useSession(({ job }) => job?.progress);
  return (
    <>
      <span className="clipped muted">{progress?.label}</span>
      <progress aria-label="Progress of the run" value={progress?.fraction ?? 0} />
      <button className="button" onClick={cancelRun}>
        Cancel
      </button>
    </>
  );
}

function RunStatus(): JSX.Element {
  const status = useSession(statusOf);
  const phase = useSession(({ phase }) => phase);
  const slow = useSession(({ slow }) => slow);
  // Only an outcome is read aloud: the states before it come with every keystroke.
  const passing = phase === 'waiting' || phase === 'running';
  // Above a check's verdicts, a bare "2 pass" would read as one of them.
  const named = usePage(({ panel }) => panel === 'Check') && phase === 'done' && status !== '';
  return (
    <div className="run-status end" data-phase={phase}>
      {slow ? <Progress /> : passing && <span className="muted">{status}</span>}
      <span className="muted" aria-live="polite">
        {named && 'Plain run: '}
        {!passing && status}
      </span>
    </div>
  );
}

/** Offers null, which is all, after the values where there are several. */
function withAll<T>(values: T[]): (T | null)[] {
  return values.length > 1 ? [...values, null] : values;
}

export function Choices(): JSX.Element {
  const kernels = useSession(({ outline }) => outline?.kernels) ?? [];
  const choice = useSession(({ choice }) => choice);
  const kernel = chosenKernel(kernels, choice);
  const selection = selectionOf(kernels, choice);
  const { cases = [], keys = [] } = kernel ?? {};
  return (
    <div className="toolbar">
      {kernel && kernels.length > 1 && (
        <Picker
          label="Kernel"
          options={kernels.map(({ name }) => name)}
          picked={kernel.name}
          onPick={(name) => choose({ kernel: name })}
        />
      )}
      <Picker
        label="Case"
        options={withAll(cases)}
        picked={selection.case ?? null}
        text={(name) => name ?? 'All cases'}
        onPick={(name) => choose({ case: name })}
      />
      <Picker
        label="Dtypes"
        options={withAll(keys)}
        picked={selection.dtypes ?? null}
        text={(key) => (key ? keyName(key, keys) : 'All dtypes')}
        onPick={(dtypes) => choose({ dtypes })}
      />
      <RunStatus />
    </div>
  );
}
