import './heatmap.css';
import { memo, useEffect, useMemo, useRef, useState, type JSX } from 'react';
import { flushSync } from 'react-dom';
import type { Diagnostic } from '../../base/diagnostic.ts';
import { subjectOf } from '../../run/result.ts';
import type { OutputView, Subject } from '../../run/types.ts';
import { formatShape } from '../../tensor/shape.ts';
import { chosenKernel } from '../core/outline.ts';
import { useFocus } from '../results/focus.ts';
import { choose } from '../runs/runner.ts';
import { useRun, type Row } from '../runs/store.ts';
import { useCore, type Question } from '../runs/useCore.ts';
import { Picker } from '../ui/Picker.tsx';
import { useWorkspace } from '../workspace/store.ts';
import { Downloads } from './Downloads.tsx';
import { isLine } from './line.ts';
import { LineView } from './LineView.tsx';
import { framesOf } from './picture.ts';
import { PictureView } from './PictureView.tsx';
import { TensorView } from './TensorView.tsx';

export interface Drawn {
  subject: Subject;
  views: OutputView[];
}

/** Where the visitor has gone. It holds for these outputs, and for later ones unless they have something wrong to show. */
interface Spot {
  views: OutputView[];
  name: string;
  index: number;
}

interface DrawingProps extends Drawn {
  settled: boolean;
  /** Opens as a picture or a line, where it can be one, and leaves out the inputs. */
  plain?: boolean;
}

function firstWrong(view: OutputView, unwritten = false): number {
  const index = unwritten ? view.status.indexOf(2) : (view.worst ?? view.status.findIndex(Boolean));
  return Math.max(0, index);
}

function spotOf(views: OutputView[], finding?: Diagnostic): Spot {
  const wrong = views.filter(({ status }) => status.some(Boolean));
  const view = wrong.find(({ name }) => finding?.message.includes(`\`${name}\``)) ?? wrong[0] ?? views[0]!;
  return { views, name: view.name, index: firstWrong(view, finding?.code === 'unwritten') };
}

export const Drawing = memo(function Drawing({ subject, views, settled, plain = false }: DrawingProps): JSX.Element {
  const [moved, setMoved] = useState<Spot | null>(null);
  const asked = useFocus(({ finding }) => finding);
  const maps = useRef<HTMLDivElement>(null);
  const first = useMemo(() => spotOf(views), [views]);
  const keeps = moved && (moved.views === views || views.every(({ worst }) => worst === null));
  const spot = keeps ? moved : first;
  const view = views.find(({ name }) => name === spot.name) ?? views[0]!;
  const [pictured, setPictured] = useState<boolean>();
  const unit = useRun(({ outline, choice }) =>
    Boolean(chosenKernel(outline?.kernels ?? [], choice)?.unitOutputs.includes(view.name)),
  );
  const look = framesOf(view.shape) ? 'Picture' : isLine(view.shape) ? 'Line' : null;
  // With nothing to compare it with, heatmaps have little to add.
  const shown = (pictured ?? (plain || !view.want || (unit && look === 'Picture'))) && look;
  const cursor = Math.min(spot.index, view.got.length - 1);
  const onMove = (index: number): void => setMoved({ views, name: view.name, index });

  useEffect(() => {
    // "Show cells" may also have picked another row, whose outputs must arrive first.
    if (!settled || !asked) return;
    const frame = requestAnimationFrame(() => {
      useFocus.setState({ finding: null });
      // The maps must be there before they can take the keyboard.
      flushSync(() => {
        setMoved(spotOf(views, asked));
        setPictured(false);
      });
      maps.current?.focus();
    });
    return () => cancelAnimationFrame(frame);
  }, [views, settled, asked]);

  return (
    <>
      <div className="output-bar">
        <h2 className="mono">{subject.variant}</h2>
        <Picker
          label="Output"
          options={views.map((view) => ({ text: view.name, value: view }))}
          picked={views.indexOf(view)}
          onPick={(view) => setMoved({ views, name: view.name, index: firstWrong(view) })}
        />
        <span className="muted mono">
          {view.dtype} [{formatShape(view.shape)}]
        </span>
        <span className="view-choice">
          <Downloads subject={subject} view={view} />
          {look && (
            <Picker
              label="View"
              options={[look, 'Heatmaps'].map((text) => ({ text, value: text === look }))}
              picked={shown ? 0 : 1}
              onPick={setPictured}
            />
          )}
        </span>
      </div>
      {view.got.length === 0 ? (
        <p className="muted">This output has no elements.</p>
      ) : shown === 'Picture' ? (
        <PictureView subject={plain ? null : subject} view={view} unit={unit} />
      ) : shown === 'Line' ? (
        <LineView view={view} cursor={cursor} onMove={onMove} />
      ) : (
        <TensorView ref={maps} view={view} cursor={cursor} onMove={onMove} />
      )}
    </>
  );
});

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
  const opening = useWorkspace(({ opening }) => opening);
  if (!answer?.value) return answer && !answer.stale ? <NotKept subject={row.result} /> : null;
  return (
    <section className="outputs" aria-label="Outputs" data-stale={answer.stale || undefined}>
      <Drawing key={opening} {...answer.value} settled={!answer.stale} />
    </section>
  );
}
