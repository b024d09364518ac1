import { useState, type JSX } from 'react';
import { CLAMP_MODES, type Layout } from '../../base/layout.ts';
import type { OperandLayout } from '../../engine/queries/inspect.ts';
import { ProblemList } from '../problems/ProblemList.tsx';
import { useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { Picker } from '../ui/Picker.tsx';
import { SourceLink } from '../ui/text.tsx';
import { singleSelectionOf } from '../worker/outline.ts';
import { formOf, parseLayoutFields, type LayoutFields } from './form.ts';
import './layout.css';
import { LayoutView } from './LayoutView.tsx';

/** What there is to try where no operand is. */
const SAMPLE: Layout = { shape: [3, 4], strides: [4, 1], offset: 0, clamp: { mode: 'mirror', value: 0 } };

function Fields({ form, onChange }: { form: LayoutFields; onChange: (form: LayoutFields) => void }): JSX.Element {
  const field = (label: string, key: Exclude<keyof LayoutFields, 'mode'>, placeholder: string): JSX.Element => (
    <label className="picker">
      <span>{label}</span>
      <input
        className={`field mono layout-${key}`}
        spellCheck={false}
        maxLength={80}
        placeholder={placeholder}
        value={form[key]}
        onChange={({ target }) => onChange({ ...form, [key]: target.value })}
      />
    </label>
  );
  return (
    <div className="toolbar layout-fields">
      {field('Shape', 'shape', 'scalar')}
      {field('Strides', 'strides', 'dense')}
      {field('Offset', 'offset', 'least')}
      <Picker label="Clamp" options={CLAMP_MODES} picked={form.mode} onPick={(mode) => onChange({ ...form, mode })} />
      {form.mode === 'constant' && field('Value', 'value', '0')}
    </div>
  );
}

/** How one operand of the chosen case lies in memory, or how another layout would. */
export default function LayoutPanel(): JSX.Element | null {
  const kernels = useSession(({ outline }) => outline?.kernels);
  const choice = useSession(({ choice }) => choice);
  const answer = useJob(kernels ? { query: 'operands', args: [singleSelectionOf(kernels, choice)] } : null);
  const [picked, setPicked] = useState<string>();
  // What is typed here holds until the contract says something new about the operand.
  const [tried, setTried] = useState<{ form: LayoutFields; over: string } | null>(null);
  // A half-typed contract has no operands, and the last that it had stay on show.
  const [kept, setKept] = useState<OperandLayout[]>();
  if (!answer.data) return null;

  const fresh = answer.data.ok ? answer.data.value : [];
  if (!answer.stale && fresh.length > 0 && kept !== fresh) setKept(fresh);
  const all = fresh.length === 0 && kept ? kept : fresh;
  const stale = answer.stale || all !== fresh;
  const operand = all.find(({ name }) => name === picked) ?? all[0];
  const { name = 'x', layout: stated = SAMPLE } = operand ?? {};
  const over = JSON.stringify([name, stated]);
  if (tried && tried.over !== over) setTried(null);
  const layout = tried ? parseLayoutFields(tried.form) : stated;
  return (
    <div className="scroll">
      <div className="toolbar">
        <Picker label="Operand" options={all.map(({ name }) => name)} picked={name} onPick={setPicked} />
        {!operand && <span className="muted">There is no operand to draw, so this is a layout to try.</span>}
        {operand && !tried && (
          <span className="muted">
            {all === fresh ? 'As this case lays it out' : 'As it was before the contract broke'} (
            <SourceLink at={operand.span} />
            ). Type below to try another.
          </span>
        )}
        {operand && tried && (
          <span className="muted">
            A trial, which changes no file.{' '}
            <button className="link" onClick={() => setTried(null)}>
              Back to the contract
            </button>
          </span>
        )}
      </div>
      <Fields form={tried?.form ?? formOf(stated)} onChange={(form) => setTried({ form, over })} />
      <div className="padded stack layout" data-stale={(stale && !tried) || undefined}>
        {!answer.data.ok && <ProblemList diagnostics={answer.data.diagnostics} />}
        {typeof layout === 'string' ? (
          <p className="bad" role="alert">
            {layout}
          </p>
        ) : (
          <LayoutView name={name} layout={layout} />
        )}
      </div>
    </div>
  );
}
