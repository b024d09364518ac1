import './inputs.css';
import { useEffect, useMemo, type JSX } from 'react';
import { isError } from '../../base/diagnostic.ts';
import { Drawing } from '../heatmap/Drawing.tsx';
import { causeOf, notify, showPanel } from '../session/page.ts';
import { update, useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { Message } from '../ui/text.tsx';
import { InputList } from './InputList.tsx';
import { draw, liveRow } from './live.ts';
import { SliderRow } from './SliderRow.tsx';

function Output(): JSX.Element {
  const { drawn, moving } = useSession(({ sliders }) => sliders);
  const state = useSession();
  const { key, run, result } = liveRow(state) ?? {};
  useEffect(() => {
    if (key === undefined || run === undefined) return;
    draw({ key, run }).catch((thrown: unknown) =>
      notify({ key: 'panel', tone: 'error', text: `A fault in Assay itself (${causeOf(thrown)}).` }),
    );
  }, [key, run]);
  const passing = state.phase === 'waiting' || state.phase === 'running';
  const current = drawn !== null && drawn.key === key && drawn.run === run;
  const problem = result?.findings.find(isError) ?? (result || passing ? undefined : state.diagnostics.find(isError));
  return (
    // While a slider moves, the last picture is as new as any can be, and greying it would only flicker.
    <section className="outputs stack" aria-label="Outputs" data-stale={(!current && !moving) || undefined}>
      {drawn && (current || result || passing || moving) && (
        <Drawing subject={drawn.subject} views={drawn.views} settled={false} plain />
      )}
      {!moving && !passing && (problem || !result) && (
        <p>
          <Message text={problem?.message ?? state.heldReason ?? 'No variant has an output for this case.'} />{' '}
          <button className="link" onClick={() => showPanel('Results')}>
            Show the results
          </button>
        </p>
      )}
    </section>
  );
}

export default function InputsPanel(): JSX.Element | null {
  const choice = useSession(({ choice }) => choice);
  const { held, moving, note } = useSession(({ sliders }) => sliders);
  // Only a run makes the inputs that `generate` fills.
  const ran = useSession(({ phase }) => phase === 'done');
  const project = useSession(({ project }) => project);
  const about = useMemo(() => [project, ran], [project, ran]);
  const answer = useJob(moving ? null : { query: 'inputsOf', args: [choice] }, { about });
  const current = !answer.stale;
  useEffect(() => {
    if (current) update('sliders', { held: {} });
  }, [current]);
  useEffect(() => () => update('sliders', { note: '' }), []);
  if (!answer.data) return null;
  if (!answer.data.ok)
    return <p className="empty">There are no inputs to show until a kernel can run. Results says why.</p>;
  const { sliders, rows } = answer.data.value;
  return (
    <div className="scroll inputs" tabIndex={0}>
      {sliders.length > 0 && (
        <section aria-label="Dims and params">
          <ul className="sliders">
            {sliders.map((slider) => (
              <SliderRow
                key={`${choice.kernel} ${slider.name} ${slider.kind}`}
                {...slider}
                value={Object.hasOwn(held, slider.name) ? held[slider.name]! : slider.value}
              />
            ))}
          </ul>
          <p className="footnote" aria-live="polite">
            <Message text={note || 'These are written into the case, so a link carries them.'} />
          </p>
        </section>
      )}
      <Output />
      <section aria-label="Input data">
        <h2 className="caption">Inputs</h2>
        {rows.ok ? <InputList rows={rows.value} /> : <Message text={rows.diagnostics[0]!.message} />}
      </section>
    </div>
  );
}
