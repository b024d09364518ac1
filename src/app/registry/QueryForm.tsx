import type { JSX, ReactNode } from 'react';
import { BOUNDS } from '../../contract/fuel/registry/floor.ts';
import type { Answered } from '../../engine/queries/registry.ts';
import { useSession } from '../session/store.ts';
import { Checkbox } from '../ui/form.tsx';
import { fill } from './browsing.tsx';
import { DimsField } from './DimsField.tsx';

const LAYOUTS = [
  'contiguous',
  'strided',
  'broadcast',
  'offset',
  'reversed',
  'strided+broadcast',
  'strided+offset',
  'reversed+offset',
];

function Line({ label, children }: { label: ReactNode; children: ReactNode }): JSX.Element {
  return (
    <>
      <span className="muted clipped">{label}</span>
      <div>{children}</div>
    </>
  );
}

export function QueryForm({ answered: { inputs, backends, ranking } }: { answered: Answered }): JSX.Element {
  const form = useSession(({ browsing }) => browsing.form);
  const atHand = backends.filter((backend) => !form.without.includes(backend));
  // Where none of this key's backends is left, all are ranked.
  const ticked = atHand.length > 0 ? atHand : backends;
  const toggle = (backend: string, on: boolean): void => {
    const others = form.without.filter((other) => other !== backend && !ticked.includes(other));
    fill({ without: on ? others : [...others, backend] });
  };
  return (
    <div className="query-form" role="group" aria-label="The call">
      <Line label="Backends">
        {backends.map((backend) => (
          <label key={backend}>
            <Checkbox
              checked={ticked.includes(backend)}
              disabled={ticked.join() === backend}
              onTick={(on) => toggle(backend, on)}
            />
            {backend}
          </label>
        ))}
      </Line>
      <Line label="Dims">
        <DimsField lacks={ranking.ok ? ranking.value.lacks : []} />
      </Line>
      {inputs.map((name, i) => (
        <Line
          key={i}
          label={
            <>
              Input <code>{name}</code>
            </>
          }
        >
          <span className="picker">
            <select
              aria-label={`Layout of ${name}`}
              value={form.layouts[i] ?? LAYOUTS[0]}
              onChange={({ target }) => fill({ layouts: { ...form.layouts, [i]: target.value } })}
            >
              {LAYOUTS.map((layout) => (
                <option key={layout}>{layout}</option>
              ))}
            </select>
          </span>
          <input
            className="field shape"
            aria-label={`Shape of ${name}`}
            placeholder="shape (optional): 64x128"
            value={form.shapes[i] ?? ''}
            onChange={({ target }) => fill({ shapes: { ...form.shapes, [i]: target.value } })}
          />
        </Line>
      ))}
      <Line label="Demand">
        <label>
          <Checkbox checked={form.bitStable} onTick={(bitStable) => fill({ bitStable })} />
          bit-stable
        </label>
        {BOUNDS.map(([bound, name]) => (
          <label key={bound}>
            {name}
            <input
              className="field bound"
              placeholder="any"
              value={form[bound]}
              onChange={({ target }) => fill({ [bound]: target.value })}
            />
          </label>
        ))}
      </Line>
    </div>
  );
}
