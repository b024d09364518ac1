import type { JSX, ReactNode } from 'react';
import { formatNumber } from '../../base/count.ts';
import { DTYPES, formatValue, ulpDistance } from '../../tensor/dtype.ts';
import { coordinatesOf } from '../../tensor/shape.ts';
import type { Values } from '../../tensor/values.ts';
import type { OutputView } from '../../verify/compare.ts';
import { roughly } from './Legend.tsx';
import { errorAt } from './plane.ts';

/** A count of ULP says little of an error that is more than this share of the expected value. */
const SMALL_ERROR = 2 ** -7;

function errorText(view: OutputView, expected: Values, index: number): string {
  const error = errorAt(view, index);
  if (view.status[index] === 2 || error === Infinity) return '–';
  if (!DTYPES[view.dtype].float) return String(error);
  if (view.texture || error > SMALL_ERROR * Math.abs(expected[index]!)) return roughly(error);
  const ulp = ulpDistance(view.dtype, view.got[index]!, expected[index]!);
  return `${roughly(error)} (${formatNumber(ulp)} ULP)`;
}

interface Props {
  view: OutputView;
  index: number;
  onDebug?: (index: number) => void;
  /** Given where some cell is wrong. */
  onNextWrong?: () => void;
  /** More links. */
  children?: ReactNode;
}

function Value({ name, text }: { name: string; text: string }): JSX.Element {
  return (
    <span>
      <span className="muted">{name}</span> {text}{' '}
    </span>
  );
}

/** One element's values, and the ways on from it. */
export function Readout({ view, index, onDebug, onNextWrong, children }: Props): JSX.Element {
  const { name, shape, dtype, got, want } = view;
  const status = view.status[index];
  return (
    <div className="readout">
      <p className="readout-cell mono" role="status" aria-label="Cell">
        <span className="readout-values">
          <Value name="got" text={status === 2 ? 'unwritten' : formatValue(got[index]!, dtype)} />
          {want && <Value name="expected" text={formatValue(want[index]!, dtype)} />}
          {want && <Value name="error" text={errorText(view, want, index)} />}
        </span>
        <span className="readout-name">
          <b>{shape.length === 0 ? name : `${name}[${coordinatesOf(index, shape).join(', ')}]`}</b>{' '}
          <span className={status ? 'bad' : 'muted'}>
            {status === 2 ? 'was never written' : status === 1 ? 'is wrong' : want ? 'is right' : 'is unverified'}
          </span>
        </span>
      </p>
      <p className="readout-links">
        {onDebug && status !== 2 && (
          <button className="link" onClick={() => onDebug(index)}>
            Debug this cell
          </button>
        )}
        {onNextWrong && (
          <button className="link" data-repeats onClick={onNextWrong}>
            Next wrong cell
          </button>
        )}
        {children}
      </p>
    </div>
  );
}
