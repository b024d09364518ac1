import type { JSX } from 'react';
import { CLAMP_MODES, type Layout } from '../../base/layout.ts';
import { ProblemList } from '../problems/ProblemList.tsx';
import { update, useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { Picker } from '../ui/Picker.tsx';
import { SourceLink } from '../ui/text.tsx';
import { useKept } from '../ui/useKept.ts';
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
  const { operand: picked, trial } = useSession(({ layout }) => layout);
  const fresh = answer.data?.ok && answer.data.value.length > 0 ? answer.data.value : undefined;
  const all = useKept(fresh) ?? [];
  if (!answer.data) return null;

  const stale = answer.stale || (!fresh && all.length > 0);
  const operand = all.find(({ name }) => name === picked) ?? all[0];
  const { name = 'x', layout: stated = SAMPLE } = operand ?? {};
  const over = JSON.stringify([name, stated]);
  const tried = trial?.over === over ? trial : null;
  const layout = tried ? parseLayoutFields(tried.form) : stated;
  return (
    <div className="scroll">
      <div className="toolbar">
        <Picker
          label="Operand"
          options={all.map(({ name }) => name)}
          picked={name}
          onPick={(operand) => update('layout', { operand })}
        />
        {!operand && <span className="muted">There is no operand to draw, so this is a layout to try.</span>}
        {operand && !tried && (
          <span className="muted">
            {fresh ? 'As this case lays it out' : 'As it was before the contract broke'} (
            <SourceLink at={operand.span} />
            ). Type below to try another.
          </span>
        )}
        {operand && tried && (
          <span className="muted">
            A trial, which changes no file.{' '}
            <button className="link" onClick={() => update('layout', { trial: null })}>
              Back to the contract
            </button>
          </span>
        )}
      </div>
      <Fields form={tried?.form ?? formOf(stated)} onChange={(form) => update('layout', { trial: { form, over } })} />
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
