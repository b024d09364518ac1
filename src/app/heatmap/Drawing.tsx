import { Download } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type JSX, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { formatNumber } from '../../base/count.ts';
import type { Diagnostic } from '../../base/diagnostic.ts';
import type { ValueOf } from '../../index.ts';
import { writeNpy } from '../../tensor/npy.ts';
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
import { Cells } from './Cells.tsx';
import { firstLook, looksOf } from './looks.ts';
import { StructTable } from './StructTable.tsx';

function Downloads({ subject, view }: { subject: Subject; view: OutputView }): JSX.Element {
  const { name, dtype, shape } = view;
  return (
    <>
      {(['got', 'expected'] as const).map((kind) => {
        const values = kind === 'got' ? view.got : view.want;
        if (!values) return null;
        const label = `Download ${kind} as .npy`;
        const save = (): void =>
          saveNpy(`${name}-${kind === 'got' ? subject.variant : kind}`, writeNpy(dtype, shape, values));
        return (
          <button key={kind} className="download" aria-label={label} title={label} onClick={save}>
            <Download />
            {kind}
          </button>
        );
      })}
    </>
  );
}

/** Where the visitor has gone. Later outputs with something wrong to show move it, unless it is in a scratch buffer. */
interface Spot {
  views: OutputView[];
  name: string;
  index: number;
}

interface Props {
  subject: Subject;
  views: OutputView[];
  /** They are of the text as it is now. */
  settled: boolean;
  /** What comes before the drawing. */
  children: ReactNode;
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

export function Drawing({ subject, views, settled, children }: Props): JSX.Element {
  const [moved, setMoved] = useState<Spot | null>(null);
  const wanted = useSession(({ drawing }) => drawing.look);
  const [tabled, setTabled] = useState(true);
  const asked = useSession(({ focus }) => focus.finding);
  const kernel = useSession(kernelOf);
  const maps = useRef<HTMLDivElement>(null);
  const first = useMemo(() => spotOf(views), [views]);

  const scratches = kernel?.variants.find(({ name }) => name === subject.variant)?.scratch ?? [];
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
  const looks = view ? looksOf(view) : [];
  const usual = useMemo(() => view && firstLook(view, unit), [view, unit]);
  const look = wanted && looks.includes(wanted) ? wanted : usual;
  const cursor = Math.min(spot.index, (view?.got.length ?? 0) - 1);
  const onMove = (index: number): void => setMoved({ views, name, index });
  const debug = (output: string, index: number): void =>
    startDebugging(subject, { kind: 'cell', cell: { output, index } });
  const onDebug = EMBEDDED || scratch !== null ? undefined : (index: number): void => debug(name, index);

  function pick(name: string): void {
    const own = views.filter((view) => view.name === name || operandOf(view.name) === name);
    setMoved(own.length > 0 ? { ...spotOf(own), views } : { views, name, index: 0 });
  }

  useEffect(() => {
    // The outputs that "Show cells" is about may have yet to arrive.
    if (!settled || !asked) return;
    const frame = requestAnimationFrame(() => {
      update('focus', { finding: null });
      // The maps must be there before they can take the keyboard.
      flushSync(() => {
        setMoved(spotOf(views, asked));
        // The output alone does not show what is wrong.
        update('drawing', ({ look }) => ({ look: look === 'Heatmap' ? null : look }));
      });
      maps.current?.focus();
    });
    return () => cancelAnimationFrame(frame);
  }, [views, settled, asked]);

  return (
    <>
      <div className="view-bar">
        {outputs.length + scratches.length > 1 ? (
          <Picker
            label="Output"
            options={[...outputs, ...scratches]}
            picked={operand}
            text={(name, at) => (at < outputs.length ? name : `${name} (scratch)`)}
            onPick={pick}
          />
        ) : (
          <b className="mono">{operand}</b>
        )}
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
            <small className="mono output-shape">
              {view.texture ?? view.dtype} [{formatShape(view.shape)}]{rowsText(view)}
            </small>
            {looks.length > 1 && (
              <Picker label="View" options={looks} picked={look!} onPick={(look) => update('drawing', { look })} />
            )}
          </>
        )}
      </div>
      <div className="view-body" data-drawn={subject.variant} data-stale={left?.stale || undefined}>
        {children}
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
        ) : (
          <Cells ref={maps} look={look!} {...{ subject, view, unit, cursor, onMove, onDebug }}>
            <Downloads subject={subject} view={view} />
          </Cells>
        )}
      </div>
    </>
  );
}
