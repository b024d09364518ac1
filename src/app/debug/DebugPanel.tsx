import './debug.css';
import type { JSX } from 'react';
import { useShown } from '../lowered/side.ts';
import { SidePickers } from '../lowered/SidePickers.tsx';
import { update, useSession } from '../session/store.ts';
import { AllThreads } from '../threads/AllThreads.tsx';
import { singleSelectionOf } from '../worker/outline.ts';
import { FIRST_VISIT, subjectKey, type Debugging, type Visit } from './control.ts';
import { OneThread } from './OneThread.tsx';

const VIEWS: Record<Debugging['view'], string> = { all: 'All threads', one: 'One thread' };
const FIRST_TRAIL = [FIRST_VISIT];

export default function DebugPanel(): JSX.Element {
  const kernels = useSession(({ outline }) => outline?.kernels);
  const choice = useSession(({ choice }) => choice);
  const view = useSession(({ debug }) => debug.view);
  const shown = useShown(useSession(({ sides }) => sides.main));
  const { variant, set } = shown;
  const selection = { ...singleSelectionOf(kernels ?? [], choice), variant: variant?.name, set };
  const subject = subjectKey(selection, choice);
  const trail = useSession(({ debug }) => (debug.subject === subject ? debug.trail : FIRST_TRAIL));
  const generated = useSession(({ debug }) => (debug.subject === subject && debug.generated) || undefined);
  if (!variant) return <p className="empty">{kernels ? 'There is no variant to debug. See Problems.' : 'Starting…'}</p>;

  const onTrail = (trail: Visit[]): void =>
    update('debug', { view: 'one', subject, trail, generated: generated ?? null });
  const pickers = (
    <>
      <div className="debug-views" role="group" aria-label="View">
        {(Object.keys(VIEWS) as Debugging['view'][]).map((one) => (
          <button
            key={one}
            className="button"
            aria-pressed={one === view}
            onClick={() => update('debug', { view: one })}
          >
            {VIEWS[one]}
          </button>
        ))}
      </div>
      <SidePickers shown={shown} onPick={(main) => update('sides', { main })} />
    </>
  );
  const request = { selection, generated };
  return (
    <div className="scroll debug-panel">
      {generated && (
        <p className="debug-generated">
          {generated.files ? 'This is the last execution of' : 'This is a case that Check made:'}{' '}
          <code>{generated.name}</code>.{' '}
          <button className="link" onClick={() => update('debug', { generated: null, trail: FIRST_TRAIL })}>
            Use the chosen case
          </button>
        </p>
      )}
      {view === 'all' ? (
        <AllThreads request={request} pickers={pickers} onFollow={(aim) => onTrail([{ aim }])} />
      ) : (
        <OneThread key={subject} request={request} pickers={pickers} trail={trail} onTrail={onTrail} />
      )}
    </div>
  );
}
