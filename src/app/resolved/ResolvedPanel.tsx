import './resolved.css';
import { useState, type JSX } from 'react';
import type { KernelRecord } from '../../contract/records.ts';
import type { Section } from '../../contract/resolve.ts';
import { useCore, type Question } from '../runs/useCore.ts';
import { Facts } from '../ui/Facts.tsx';
import { SourceLink } from '../ui/SourceLink.tsx';
import { useWorkspace } from '../workspace/store.ts';

const askSections: Question<Section[]> = (core) => core.sections();

/** The fields of an object that have a value, as `name: value`. */
function listFields(fields: object): string {
  const given = Object.entries(fields).filter(([, value]) => value !== null);
  return given.map(([name, value]) => `${name}: ${value}`).join(', ');
}

function factsOf(record: KernelRecord): [string, string][] {
  const { kind, id, backend, kernel, kernelSource, revision, cost, precision, caps, layouts, bundleSlotNames } = record;
  const facts = {
    [kind]: id,
    backend,
    kernel,
    kernelSource,
    revision,
    cost: cost.kind === 'unknown' ? cost.kind : `${cost.kind}: ${cost.text}`,
    precision: listFields(precision),
    caps: listFields(caps),
    ...Object.fromEntries(layouts.map((layout, index) => [`layouts[${index}]`, listFields(layout)])),
    bundleSlotNames: bundleSlotNames.join(', '),
  };
  return Object.entries(facts).filter(([, value]) => value !== '');
}

/** Its fields are drawn only while it is open: a project may hold thousands of records. */
function RecordView({ record, first }: { record: KernelRecord; first: boolean }): JSX.Element {
  const [open, setOpen] = useState(first);
  return (
    <details className="record mono" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <b>{record.variant ?? record.kernel}</b> <span className="muted">{record.dtypes.join(', ')}</span>
      </summary>
      {open && <Facts facts={factsOf(record)} />}
    </details>
  );
}

export default function ResolvedPanel(): JSX.Element | null {
  const project = useWorkspace(({ project }) => project);
  const answer = useCore(askSections, project);
  if (!answer) return null;
  if (answer.value.length === 0) return <p className="empty">No contract has a section.</p>;
  return (
    <div className="scroll" tabIndex={0} data-stale={answer.stale || undefined}>
      {answer.value.map(({ file, line, kernel, outcome, records }, order) => (
        <section key={order} className="resolved-section">
          <header>
            <h2 className="mono">{kernel || 'unnamed'}</h2>
            <span className={outcome === 'rejected' ? 'bad' : 'muted'}>
              {outcome === 'resolved' ? `${records.length} ${records.length === 1 ? 'record' : 'records'}` : outcome}
            </span>
            <SourceLink at={{ file, line, column: 1, endLine: line, endColumn: 1 }} />
          </header>
          {records.map((record, index) => (
            <RecordView key={index} record={record} first={order === 0 && index === 0} />
          ))}
        </section>
      ))}
    </div>
  );
}
