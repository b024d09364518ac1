import { lazy, memo, useDeferredValue, useMemo, type JSX } from 'react';
import { ProblemList } from '../problems/ProblemList.tsx';
import { usePage } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { useBusy } from '../session/useJob.ts';
import { Deferred } from '../ui/Deferred.tsx';
import '../ui/job.css';
import { JobNote } from '../ui/JobNote.tsx';
import { Message } from '../ui/text.tsx';
import { casesIn, chosenKernel, selectionOf } from '../worker/outline.ts';
import { useTuning } from './control.ts';
import { TuningControls } from './Controls.tsx';
import { rankingOf } from './ranking.ts';
import type { Sheet } from './sheets.ts';
import { Summary } from './Summary.tsx';
import { CandidateTable, CaseTable } from './Tables.tsx';
import './tuning.css';

const Charts = lazy(() => import('./charts/Charts.tsx'));

const INTRO =
  'Tune tries the variants with each combination of their `tune` values, as in `tune: { TILE: [8, 16, 32] }`. ' +
  'Each is verified before it is timed, and sanitized before it can win. The fastest right one is remembered, and runs then use it.';

const NOTHING_TO_COMPARE =
  'There is only one candidate. Put a name in place of a number in the shader, as in `@workgroup_size(SIZE)`, ' +
  'and give its variant `tune: { SIZE: [32, 64, 128] }`.';

const intro = (
  <p className="muted">
    <Message text={INTRO} />
  </p>
);

const Report = memo(function Report({ sheet, all }: { sheet: Sheet; all: Sheet[] }): JSX.Element {
  const software = usePage(({ adapter }) => adapter?.software);
  const { problem, candidates, leads, found, stale } = sheet;
  // An edit changes the sheet but not what was measured, and so draws no chart again.
  const ranking = useMemo(() => rankingOf({ candidates, leads, found }), [candidates, leads, found]);
  const searched = !found || found.search !== null;
  return (
    <>
      <h2 className="mono">{[problem.kernel, problem.case, [...new Set(problem.dtypes)].join(', ')].join(' · ')}</h2>
      <Summary sheet={sheet} ranking={ranking} />
      {problem.combinations === 1 ? (
        <p className="muted">
          <Message text={NOTHING_TO_COMPARE} />
        </p>
      ) : (
        !searched && sheet.answer?.source === 'cache-miss' && intro
      )}
      {searched && software && (
        <p className="footnote">
          <b>Software adapter.</b> These times and peaks are the CPU’s. A GPU may well have another winner.
        </p>
      )}
      {stale && (
        <p className="footnote">
          <b>Out of date.</b> What follows was measured before the text or the policy changed.
        </p>
      )}
      {searched && (
        <div className="measurements stack" data-stale={stale || undefined}>
          <Deferred what="the charts">
            <Charts sheet={sheet} ranking={ranking} all={all} />
          </Deferred>
          <CandidateTable ranking={ranking} decided={found !== null} />
        </div>
      )}
    </>
  );
});

export default function TuningPanel(): JSX.Element {
  const kernels = useSession(({ outline }) => outline?.kernels) ?? [];
  const choice = useSession(({ choice }) => choice);
  const note = useSession(({ notes }) => notes.tuning);
  const busy = useBusy('tuning');
  const wholeSweep = usePage(({ wholeSweep }) => wholeSweep);
  // A key that comes during a redraw interrupts it.
  const { sheets: all, open, picked, diagnostics } = useDeferredValue(useTuning({ ...choice, wholeSweep }));

  const kernel = chosenKernel(kernels, choice);
  const selection = selectionOf(kernels, { ...choice, wholeSweep });
  const ofSweep = selectionOf(kernels, { ...choice, wholeSweep: true });
  const swept = kernel && ofSweep.sweep !== undefined ? casesIn(kernel, ofSweep) : [];
  const wanted = kernel ? casesIn(kernel, selection) : [];
  const places = new Map(wanted.map((name, place) => [name, place]));
  const sheets = all
    .filter(({ problem }) => problem.kernel === selection.kernel && places.has(problem.case))
    .filter(({ problem }) => !selection.dtypes || problem.dtypes.join() === selection.dtypes.join())
    .sort((a, b) => places.get(a.problem.case)! - places.get(b.problem.case)!);
  const shown =
    sheets.find(({ key }) => key === picked) ??
    sheets.find(({ key }) => key === open) ??
    sheets.find(({ problem }) => problem.case === selection.case) ??
    sheets[0];
  return (
    <>
      <TuningControls sheets={sheets} diagnostics={diagnostics} swept={swept.length} />
      <div className="scroll tuning" tabIndex={0}>
        {shown && sheets.length > 1 && <CaseTable sheets={sheets} shown={shown} />}
        <div className="padded stack">
          <JobNote note={note} job="Starting a tuning" />
          <ProblemList diagnostics={diagnostics.filter(({ file }) => file !== '')} />
          {diagnostics.map(
            ({ file, message }) =>
              file === '' && (
                <p key={message} className="warn">
                  <b>Warning:</b> <Message text={message} />
                </p>
              ),
          )}
          {shown && <Report sheet={shown} all={all} />}
          {!shown && !busy && intro}
        </div>
      </div>
    </>
  );
}
