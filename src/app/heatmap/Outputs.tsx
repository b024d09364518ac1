import './heatmap.css';
import { lazy, memo, useEffect, type JSX } from 'react';
import type { Subject } from '../../verify/result.ts';
import { faultText, notify, usePage } from '../session/page.ts';
import { choose } from '../session/runs.ts';
import { hasOutputs, kernelOf, useSession, type Row } from '../session/store.ts';
import { chosenRow, currentRow } from '../session/variant.ts';
import { Deferred } from '../ui/Deferred.tsx';
import { Drawing } from './Drawing.tsx';
import { draw } from './drawn.ts';

const Printed = lazy(() => import('../results/Printed.tsx'));

/** So that whoever types on is not made to wait for a drawing. */
const AFTER_EDIT_MS = 250;

function useDrawing(row: Row | undefined): void {
  const { key, run } = row && hasOutputs(row) ? row : {};
  useEffect(() => {
    if (key === undefined || run === undefined) return;
    const { drawn } = useSession.getState();
    const fetch = (): unknown =>
      draw({ key, run }).catch((thrown: unknown) => notify({ key: 'panel', tone: 'error', text: faultText(thrown) }));
    const timer = setTimeout(fetch, drawn && drawn.run !== run ? AFTER_EDIT_MS : 0);
    return () => clearTimeout(timer);
  }, [key, run]);
}

function NotKept({ subject }: { subject: Subject }): JSX.Element {
  return (
    <p>
      <button className="link" onClick={() => choose({ case: subject.case, dtypes: subject.dtypes })}>
        Run this case alone to draw the outputs of {subject.variant}
      </button>
    </p>
  );
}

/** A kernel that was stopped has no outputs, and may still have printed. */
function Notes(): JSX.Element {
  const row = useSession(chosenRow);
  const current = useSession(currentRow);
  const wouldPlay = useSession((session) => kernelOf(session)?.plays);
  const simulated = usePage(({ adapter }) => adapter?.simulator);
  return (
    <>
      {wouldPlay && simulated && (
        <p className="muted">This kernel plays as an animation in a browser that has WebGPU.</p>
      )}
      {row && (row.result.prints || row.result.logs) && (
        <Deferred what="the printed values">
          <Printed row={row} stale={row !== current} />
        </Deferred>
      )}
    </>
  );
}

// A new verdict is shown without drawing the old outputs again.
const NOTES = <Notes />;
const KeptDrawing = memo(Drawing);

/** The chosen variant's outputs and printed values. Through a passing typo its last outputs stay, greyed. */
export default function Outputs(): JSX.Element {
  const row = useSession(chosenRow);
  const current = useSession(currentRow);
  const drawn = useSession(({ drawn }) => drawn);
  const moving = useSession(({ sliders }) => sliders.moving);
  useDrawing(current);

  const settled = drawn !== null && drawn.key === current?.key && drawn.run === current.run;
  const hasNone = row !== undefined && !hasOutputs(row) && drawn?.subject.variant !== row.result.variant;
  return (
    // While a slider moves, the last picture is as new as any can be, and greying it would only flicker.
    <section
      className="view outputs"
      aria-label="Outputs"
      data-stale={(drawn && !settled && !moving && !hasNone) || undefined}
    >
      {drawn?.views && !hasNone ? (
        <KeptDrawing subject={drawn.subject} views={drawn.views} settled={settled}>
          {NOTES}
        </KeptDrawing>
      ) : (
        <div className="view-body">
          {NOTES}
          {hasNone && (
            <p className="muted">
              <code>{row.result.variant}</code> has no output on this case.
            </p>
          )}
          {settled && <NotKept subject={drawn.subject} />}
        </div>
      )}
    </section>
  );
}
