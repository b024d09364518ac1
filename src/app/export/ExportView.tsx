import { useEffect, useEffectEvent, useState, type JSX } from 'react';
import type { ExportedValue } from '../../export/types.ts';
import { subjectOf } from '../../verify/result.ts';
import { WebGpuSteps } from '../results/NoWebGpu.tsx';
import { usePage } from '../session/page.ts';
import { trust } from '../session/runs.ts';
import { stopJob } from '../session/scheduler.ts';
import { kernelOf, update, useSession } from '../session/store.ts';
import { useBusy, useJob } from '../session/useJob.ts';
import { Checkbox } from '../ui/form.tsx';
import { Picker } from '../ui/Picker.tsx';
import { Message } from '../ui/text.tsx';
import { casesIn, selectionOf, single } from '../worker/outline.ts';
import './export.css';
import { FreeValues } from './FreeValues.tsx';
import { ExportResult } from './Outcome.tsx';

function Working({ label, fraction }: { label: string; fraction?: number }): JSX.Element {
  return (
    <div className="export-row">
      <progress aria-label="Progress" value={fraction} />
      <span className="clipped">{label}</span>
      {fraction !== undefined && (
        <button className="button" onClick={stopJob}>
          Stop with the best so far
        </button>
      )}
    </div>
  );
}

/** The variant whose row the visitor pressed in Results, if it is one of the chosen kernel's. */
function selectedVariant(): string | undefined {
  const { focus } = useSession.getState();
  const kernel = kernelOf(useSession.getState());
  const subject = focus.picked === null ? null : subjectOf(focus.picked);
  if (!kernel || subject?.kernel !== kernel.name || kernel.variants.length < 2) return undefined;
  return kernel.variants.find(({ name }) => name === subject.variant)?.name;
}

interface Asked {
  /** With none, the kernel's own choice among all is exported. */
  variant: string | undefined;
  wholeSweep: boolean;
}

interface ExportingProps extends Asked {
  dynamic: string[];
  onValues(values: ExportedValue[]): void;
}

function Exporting({ variant, wholeSweep, dynamic, onValues }: ExportingProps): JSX.Element {
  const choice = useSession(({ choice }) => choice);
  const [searching, setSearching] = useState(false);
  const { progress, ending, start } = useJob(
    { kind: 'export', choice: { ...single(choice), variant, wholeSweep }, dynamic, search: false },
    {
      onEnd(ended) {
        if (ended.status === 'done' && ended.value.offer) onValues(ended.value.offer.values);
        // The Tune tab asks the cache again.
        update('tuning', { answered: null });
        // The search's best so far is in the cache. A stopped job must end soon, so another makes the files.
        if (ended.status === 'stopped') begin(false);
      },
    },
  );

  function begin(search: boolean): void {
    setSearching(search);
    start({ search });
  }

  function beginTrusted(search: boolean): void {
    trust();
    begin(search);
  }

  const verify = useEffectEvent(() => start());
  useEffect(() => verify(), []);

  if (!ending) {
    const label = progress?.label || (searching ? 'Tuning…' : 'Verifying…');
    return <Working label={label} fraction={searching && progress?.label ? progress.fraction : undefined} />;
  }
  if (ending.status === 'done') return <ExportResult {...ending.value} onTune={() => beginTrusted(true)} />;
  if (ending.status === 'untrusted') {
    return (
      <div className="export-row">
        <p>
          <b>This project waits for you.</b> <Message text={ending.reason} /> An export runs it, so if someone else
          wrote it, read it first.
        </p>
        <button className="button" onClick={() => beginTrusted(false)}>
          Run and export
        </button>
      </div>
    );
  }
  return (
    <div className="export-row">
      <p>{ending.status === 'bad-selection' ? <Message text={ending.message} /> : 'The export was interrupted.'}</p>
      <button className="button" onClick={() => begin(false)}>
        Try again
      </button>
    </div>
  );
}

/** The checkboxes outlast each export, so that a tick which fails can be taken back. */
function Freeing(asked: Asked): JSX.Element {
  const [dynamic, setDynamic] = useState<string[]>([]);
  const [values, setValues] = useState<ExportedValue[]>([]);
  // What a tick has freed is fixed again as soon as the tick goes.
  const onValues = (made: ExportedValue[]): void =>
    setValues(made.map((one) => (dynamic.includes(one.name) ? { ...one, free: false, freeable: true } : one)));
  return (
    <>
      {values.length > 0 && <FreeValues values={values} dynamic={dynamic} onChange={setDynamic} />}
      <Exporting key={dynamic.join()} {...asked} dynamic={dynamic} onValues={onValues} />
    </>
  );
}

export function ExportView(): JSX.Element {
  const [wholeSweep, setWholeSweep] = useState(false);
  const choice = useSession(({ choice }) => choice);
  const [variant, setVariant] = useState(selectedVariant);
  const adapter = usePage(({ adapter }) => adapter);
  const kernel = useSession(kernelOf);
  const tuning = useBusy('tuning');
  const checking = useBusy('check');
  // Starting now would cancel a job that the visitor asked for.
  const awaited = tuning ? 'tuning' : checking && 'check';
  const ready = adapter !== undefined && !adapter.simulator && !awaited;
  const names = kernel?.variants.map(({ name }) => name) ?? [];
  const swept = kernel ? casesIn(kernel, selectionOf([kernel], { ...single(choice), wholeSweep: true })).length : 0;
  return (
    <div className="export stack">
      <div className="export-row">
        <p className="muted">This kernel and case, as files that work without Assay.</p>
        {ready && swept > 1 && (
          <label className="picker">
            <Checkbox checked={wholeSweep} onTick={setWholeSweep} />
            All {swept} cases of the sweep
          </label>
        )}
        {ready && names.length > 1 && (
          <Picker
            label="Variant"
            options={[undefined, ...names]}
            picked={variant}
            text={(name) => name ?? 'Automatic'}
            onPick={setVariant}
          />
        )}
      </div>
      {ready ? (
        <Freeing key={`${wholeSweep} ${variant ?? ''}`} variant={variant} wholeSweep={wholeSweep} />
      ) : adapter?.simulator ? (
        <>
          <p>Export needs a GPU to verify and time the kernel on, and this browser has no WebGPU.</p>
          <WebGpuSteps />
        </>
      ) : (
        <Working label={awaited ? `Waiting for the ${awaited} to end…` : 'Starting…'} />
      )}
    </div>
  );
}
