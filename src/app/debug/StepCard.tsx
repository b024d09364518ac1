import type { JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import { dataText } from '../../threads/data.ts';
import { stepAt, type Destination } from '../../threads/stepping.ts';
import { frameChain, type Followed, type Store, type ThreadAim, type Touch } from '../../threads/steps.ts';
import { stepText, usedAt } from '../../threads/values.ts';
import { VERBS } from '../../verify/sanitizers/findings.ts';
import { useSession } from '../session/store.ts';
import { Message, SourceLink } from '../ui/text.tsx';

/** A step in a loop with no step of its own, or a call of a layout's accessor, may make more. */
const MOST_TOUCHES = 24;
const ROOM = 80;

interface Props {
  thread: Followed;
  position: number;
  onMove: (to: Destination) => void;
  onFollow: (aim: ThreadAim) => void;
}

function StoreLink({ store, thread, position, onFollow }: Props & { store: Store }): JSX.Element {
  const { dispatch, write, span, name } = store;
  const own = dispatch === thread.dispatch && store.thread === thread.thread;
  const place =
    span.file === thread.steps[position]!.site.span.file ? `line ${span.line}` : `${span.file}:${span.line}`;
  return (
    <button
      className="link"
      title="Go to that store"
      onClick={() => onFollow({ dispatch, thread: store.thread, moment: { kind: 'write', index: write } })}
    >
      {own ? 'this thread' : name} at {place}
      {dispatch !== thread.dispatch && ` in dispatch ${dispatch}`}
    </button>
  );
}

function TouchRow({ touch, ...props }: Props & { touch: Touch }): JSX.Element {
  const { mode, cell, type, value, stores, note, unwritten } = touch;
  return (
    <li>
      <span className="muted">{VERBS[mode]}</span>{' '}
      <code>
        {cell}
        {value !== null && ` ${mode === 'update' ? 'to' : '='} ${dataText(value, type, ROOM)}`}
      </code>{' '}
      {stores.length > 0 && <span className="muted">{mode === 'update' ? 'last stored by ' : 'stored by '}</span>}
      {stores.map((store, i) => (
        <StoreLink key={i} store={store} {...props} />
      ))}
      {note && <span className={value === null ? 'bad' : unwritten ? 'warn' : 'muted'}>({note})</span>}
    </li>
  );
}

/** One step: its value, each access that it makes, and the stores and steps that gave it its operands. */
export function StepCard(props: Props): JSX.Element {
  const { thread, position, onMove } = props;
  const step = thread.steps[position]!;
  const { site, frame, faults } = step;
  const source = useSession(({ project }) => project.get(site.span.file));
  const used = typeof source === 'string' ? usedAt(thread, position, source) : [];
  // The heading has an assignment's own store already.
  const touches = step.touches.filter(
    ({ mode, value }) => site.kind !== 'assignment' || mode !== 'write' || value === null,
  );
  const calls = frameChain(frame).filter(({ site }) => site.kind === 'call');
  const text = site.kind === 'statement' ? site.name : stepText(step, ROOM);
  return (
    <div className="debug-step" role="status" aria-label="This step">
      <p>
        <SourceLink at={site.span} /> {site.kind === 'condition' && <span className="muted">tests </span>}
        <b className="mono">{text}</b>
      </p>
      {calls.length > 0 && (
        <p className="muted">
          {calls.toReversed().map(({ site: { name, span } }, i) => (
            <small key={i}>
              in <code>{name}</code>, called at <SourceLink at={span} />{' '}
            </small>
          ))}
        </p>
      )}
      <ul>
        {touches.slice(0, MOST_TOUCHES).map((touch, i) => (
          <TouchRow key={i} touch={touch} {...props} />
        ))}
        {touches.length > MOST_TOUCHES && (
          <li className="muted">and {formatNumber(touches.length - MOST_TOUCHES)} more</li>
        )}
        {used.length > 0 && (
          <li>
            <span className="muted">uses</span>{' '}
            {used.map(({ name, type, value, step: { index, site } }) => (
              <button
                key={name}
                className="link mono"
                title={`Go back to where it was set, at line ${site.span.line}`}
                onClick={() => onMove(stepAt(thread, index))}
              >
                {name} = {dataText(value, type, ROOM / 4)}
              </button>
            ))}
          </li>
        )}
        {faults.map((fault) => (
          <li key={fault} className="bad">
            <Message text={fault} />
          </li>
        ))}
      </ul>
    </div>
  );
}
