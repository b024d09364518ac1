import { Download } from 'lucide-react';
import { memo, useEffect, useMemo, useRef, useState, type JSX } from 'react';
import { flushSync } from 'react-dom';
import { formatNumber } from '../../base/count.ts';
import type { Diagnostic } from '../../base/diagnostic.ts';
import type { ValueOf } from '../../index.ts';
import { writeNpy } from '../../tensor/npy.ts';
import { framesOf } from '../../tensor/picture.ts';
import { formatShape } from '../../tensor/shape.ts';
import { operandOf } from '../../tensor/struct.ts';
import type { OutputView } from '../../verify/compare.ts';
import { keyOf, type Subject } from '../../verify/result.ts';
import { startDebugging } from '../debug/control.ts';
import { ProblemList } from '../problems/ProblemList.tsx';
import { kernelOf, update, useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { EMBEDDED } from '../share/link-state.ts';
import { Picker } from '../ui/Picker.tsx';
import { saveNpy } from '../ui/save.ts';
import './heatmap.css';
import { StructTable } from './StructTable.tsx';
import { isLine } from './line.ts';
import { LineView } from './LineView.tsx';
import { PictureView } from './PictureView.tsx';
import { TensorView } from './TensorView.tsx';

function Downloads({ subject, view }: { subject: Subject; view: OutputView }): JSX.Element[] {
  const { name, dtype, shape } = view;
  return (['got', 'expected'] as const).flatMap((kind) => {
    const values = kind === 'got' ? view.got : view.want;
    if (!values) return [];
    const save = (): void =>
      saveNpy(`${name}-${kind === 'got' ? subject.variant : kind}`, writeNpy(dtype, shape, values));
    return (
      <button key={kind} className="button quiet" aria-label={`Download ${kind} as .npy`} onClick={save}>
        <Download />
        {kind}.npy
      </button>
    );
  });
}

export interface Drawn {
  subject: Subject;
  views: OutputView[];
}

/** Where the visitor has gone. Later outputs with something wrong to show move it, unless it is in a scratch buffer. */
interface Spot {
  views: OutputView[];
  name: string;
  index: number;
}

interface DrawingProps extends Drawn {
  settled: boolean;
  /** Opens as a picture or a line, where it can be one, and leaves out the inputs and the scratch buffers. */
  plain?: boolean;
}

function firstWrong(view: OutputView, unwritten = false): number {
  const index = unwritten ? view.status.indexOf(2) : (view.worst ?? view.status.findIndex(Boolean));
  return Math.max(0, index);
}

function rowsText({ cutFrom, rows }: OutputView): string {
  const valid = cutFrom === undefined ? '' : `, the valid rows of ${formatNumber(cutFrom)}`;
  return rows ? `${valid}, in any order` : valid;
}

function spotOf(views: OutputView[], finding?: Diagnostic): Spot {
  const wrong = views.filter(({ status }) => status.some(Boolean));
  const view = wrong.find(({ name }) => finding?.message.includes(`\`${name}\``)) ?? wrong[0] ?? views[0]!;
  return { views, name: view.name, index: firstWrong(view, finding?.code === 'unwritten') };
}

/** What the variant left in the scratch buffer `name`. Null until that is known, and without a name, which asks nothing. */
function useScratch(
  subject: Subject,
  name: string | null,
  settled: boolean,
): { value: ValueOf<'scratch'>; stale: boolean } | null {
  // It takes the device, so it waits until the run has its times.
  const ready = useSession(({ phase }) => phase !== 'waiting' && phase !== 'running') && settled && name !== null;
  const key = keyOf(subject);
  const config = useSession(({ rows }) => rows.find((row) => row.key === key)?.result.config) ?? {};
  const { data, answered, stale } = useJob(
    ready ? { query: 'scratch', args: [{ kind: 'scratch', ...subject, config, scratch: name }] } : null,
  );
  const [asked] = answered?.args ?? [];
  return data?.status === 'done' && asked?.scratch === name && keyOf(asked) === key
    ? { value: data.value, stale }
    : null;
}

export const Drawing = memo(function Drawing({ subject, views, settled, plain = false }: DrawingProps): JSX.Element {
  const [moved, setMoved] = useState<Spot | null>(null);
  const [pictured, setPictured] = useState<boolean>();
  const [tabled, setTabled] = useState(true);
  const asked = useSession(({ focus }) => focus.finding);
  const kernel = useSession(kernelOf);
  const maps = useRef<HTMLDivElement>(null);
  const first = useMemo(() => spotOf(views), [views]);

  const scratches = (!plain && kernel?.variants.find(({ name }) => name === subject.variant)?.scratch) || [];
  const scratch = moved && scratches.includes(operandOf(moved.name)) ? operandOf(moved.name) : null;
  const left = useScratch(subject, scratch, settled);
  const keeps = moved && (scratch !== null || moved.views === views || views.every(({ worst }) => worst === null));
  const spot = keeps ? moved : first;
  const held = scratch === null ? views : left?.value.ok ? left.value.value : null;
  const view = held?.find(({ name }) => name === spot.name) ?? held?.[0];
  const outputs = [...new Set(views.map(({ name }) => operandOf(name)))];
  const name = view?.name ?? scratch!;
  const operand = operandOf(name);
  const members = useMemo(() => held?.filter((one) => one.name.startsWith(`${operand}.`)) ?? [], [held, operand]);
  const isTable = tabled && members.length > 0;

  const unit = Boolean(kernel?.unitOutputs.includes(name));
  const look = view && (framesOf(view.shape, view.texture) ? 'Picture' : isLine(view.shape) ? 'Line' : null);
  // With nothing to compare it with, heatmaps have little to add.
  const shown = (pictured ?? (plain || !view?.want || ((unit || !!view.texture) && look === 'Picture'))) && look;
  const cursor = Math.min(spot.index, (view?.got.length ?? 0) - 1);
  const onMove = (index: number): void => setMoved({ views, name, index });
  const debug = (output: string, index: number): void =>
    startDebugging(subject, { kind: 'cell', cell: { output, index } });
  const onDebug = plain || EMBEDDED || scratch !== null ? undefined : (index: number): void => debug(name, index);

  function pick(name: string): void {
    const own = views.filter((view) => view.name === name || operandOf(view.name) === name);
    setMoved(own.length > 0 ? { ...spotOf(own), views } : { views, name, index: 0 });
  }

  useEffect(() => {
    // "Show cells" may also have picked another row, whose outputs must arrive first.
    if (!settled || !asked) return;
    const frame = requestAnimationFrame(() => {
      update('focus', { finding: null });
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
    <div className="drawing" data-stale={left?.stale || undefined}>
      <div className="output-bar">
        <h2 className="mono">{subject.variant}</h2>
        <Picker
          label="Output"
          options={[...outputs, ...scratches]}
          picked={operand}
          text={(name, at) => (at < outputs.length ? name : `${name} (scratch)`)}
          onPick={pick}
        />
        {members.length > 0 && (
          <Picker
            label="Member"
            options={[null, ...members.map(({ name }) => name)]}
            picked={isTable ? null : name}
            text={(name) => name?.slice(operand.length + 1) ?? 'all'}
            onPick={(member) => {
              setTabled(member === null);
              if (member !== null) pick(member);
            }}
          />
        )}
        {view && !isTable && (
          <>
            <span className="muted mono">
              {view.texture ?? view.dtype} [{formatShape(view.shape)}]{rowsText(view)}
            </span>
            <span className="view-choice">
              <Downloads subject={subject} view={view} />
              {look && (
                <Picker
                  label="View"
                  options={[true, false]}
                  picked={Boolean(shown)}
                  text={(on) => (on ? look : 'Heatmaps')}
                  onPick={setPictured}
                />
              )}
            </span>
          </>
        )}
      </div>
      {left?.value.ok === false ? (
        <ProblemList diagnostics={left.value.diagnostics} />
      ) : !view ? (
        <p className="muted">The variant runs once more to show this, when the device is free.</p>
      ) : isTable && members.some(({ got }) => got.length > 0) ? (
        <StructTable
          ref={maps}
          members={members}
          cursor={{ name, index: cursor }}
          onMove={(place) => setMoved({ views, ...place })}
          onDebug={onDebug && (({ name, index }) => debug(name, index))}
        />
      ) : view.got.length === 0 ? (
        <p className="muted">It has no elements.</p>
      ) : shown === 'Picture' ? (
        <PictureView
          subject={plain ? null : subject}
          view={view}
          unit={unit}
          cursor={cursor}
          onMove={onMove}
          onDebug={onDebug}
        />
      ) : shown === 'Line' ? (
        <LineView view={view} cursor={cursor} onMove={onMove} onDebug={onDebug} />
      ) : (
        <TensorView ref={maps} view={view} cursor={cursor} onMove={onMove} onDebug={onDebug} />
      )}
    </div>
  );
});
