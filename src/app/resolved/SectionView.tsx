import type { JSX } from 'react';
import { counted, formatNumber } from '../../base/count.ts';
import { listed } from '../../base/suggest.ts';
import type { RecordField } from '../../contract/fuel/registry/fields.ts';
import type { Amount } from '../../contract/fuel/registry/formula.ts';
import type { Detail, SectionSummary } from '../../engine/queries/sections.ts';
import { ProblemList } from '../problems/ProblemList.tsx';
import { FenceLink, showRecord } from '../registry/browsing.tsx';
import { DimsField } from '../registry/DimsField.tsx';
import { openPort } from '../registry/port.tsx';
import { showSpan } from '../session/files.ts';
import { choose } from '../session/runs.ts';
import { useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { Picker } from '../ui/Picker.tsx';
import { Message } from '../ui/text.tsx';

export function outcomeOf({ outcome, records }: SectionSummary): string {
  return outcome === 'resolved' ? counted(records, 'record') : outcome;
}

function Value({ amount, formula }: { amount: Amount; formula: string }): JSX.Element | null {
  const { value, lacks, problem } = amount;
  if (value !== null) return String(value) === formula ? null : <b> = {formatNumber(value)}</b>;
  return (
    <span className="warn">
      {' '}
      <Message text={`= unknown: ${problem ?? `needs ${listed(lacks)}`}`} />
    </span>
  );
}

function FieldRow({ field: { name, text, source, amount } }: { field: RecordField }): JSX.Element {
  return (
    <li>
      <button disabled={!source} onClick={() => showSpan(source!)}>
        <span className="muted">{name}</span>
        <span className="mono">
          {text}
          {amount && <Value amount={amount} formula={text} />}
        </span>
        <small>{source ? `line ${source.line}` : 'default'}</small>
      </button>
    </li>
  );
}

/** What the costs are worked out on: a case, or for another backend whatever dims the visitor gives. */
function CostInputs({ kernel, detail }: { kernel: string; detail: Detail }): JSX.Element | null {
  const { cases, fields, dimsMistake } = detail;
  if (detail.case !== undefined)
    return (
      <Picker label="Case" options={cases} picked={detail.case} onPick={(name) => choose({ kernel, case: name })} />
    );
  if (!fields.some(({ amount }) => amount)) return null;
  return (
    <div className="cost-dims">
      <span className="muted">Dims</span>
      <DimsField lacks={dimsMistake ? [] : [...new Set(fields.flatMap(({ amount }) => amount?.lacks ?? []))]} />
      {dimsMistake && (
        <p className="bad" role="status">
          <Message text={dimsMistake} />
        </p>
      )}
    </div>
  );
}

interface Props {
  section: SectionSummary;
  index: number;
  stale: boolean;
}

export function SectionView({ section, index, stale }: Props): JSX.Element {
  const { file, line, kernel, outcome } = section;
  const dims = useSession(({ browsing }) => browsing.form.dims);
  const name = useSession(({ choice }) => choice.case) ?? undefined;
  const answer = useJob({ query: 'detail', args: [{ file, line, index, case: name, dims }] });
  const detail = answer.data;
  return (
    <section
      className="scroll resolved-section stack"
      aria-label="Section"
      data-stale={stale || (detail !== undefined && answer.stale) || undefined}
    >
      <header>
        <h2 className="mono">{kernel || 'unnamed'}</h2>
        <span className={outcome === 'rejected' ? 'bad' : 'muted'}>{outcomeOf(section)}</span>
        <FenceLink at={section} />
        {detail?.portable && (
          <button className="button primary" onClick={() => void openPort({ file, line })}>
            Port to WebGPU
          </button>
        )}
      </header>
      {detail && (
        <>
          {detail.portable === false && (
            <small>To be ported to WebGPU, a section needs an operand of F32, F16, I32 or U32.</small>
          )}
          {outcome === 'describe-only' && (
            <p className="muted">This section only describes a kernel, so it has no records.</p>
          )}
          <ProblemList diagnostics={detail.errors} />
          <div className="record-choices">
            <Picker
              label="Record"
              options={detail.records}
              picked={detail.records[detail.index]!}
              text={({ variant, dtypes }) => `${variant ? `${variant}: ` : ''}${dtypes.join(', ')}`}
              onPick={(one) => showRecord({ file, line, section: kernel, index: detail.records.indexOf(one) })}
            />
            <CostInputs kernel={kernel} detail={detail} />
          </div>
          <ul className="record-fields">
            {detail.fields.map((field, i) => (
              <FieldRow key={i} field={field} />
            ))}
          </ul>
        </>
      )}
    </section>
  );
}
