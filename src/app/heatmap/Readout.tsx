import type { JSX } from 'react';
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
  /** No map stands above the values to say what they are. */
  labelled?: boolean;
  onDebug?: (index: number) => void;
}

/** One element's values, each under its map. */
export function Readout({ view, index, labelled, onDebug }: Props): JSX.Element {
  const { name, shape, dtype, got, want } = view;
  const status = view.status[index];
  const label = labelled ? 'muted' : 'unseen';
  return (
    <div className="readout mono" role="status" aria-label="Cell">
      <p>
        <span className={label}>got </span>
        {status === 2 ? 'unwritten' : formatValue(got[index]!, dtype)}
      </p>
      {want && (
        <>
          <p>
            <span className={label}> expected </span>
            {formatValue(want[index]!, dtype)}
          </p>
          <p>
            <span className={label}> error </span>
            {errorText(view, want, index)}
          </p>
        </>
      )}
      <p className="readout-cell">
        {' '}
        <b>{shape.length === 0 ? name : `${name}[${coordinatesOf(index, shape).join(', ')}]`}</b>{' '}
        <span className={status ? 'bad' : 'muted'}>
          {status === 2 ? 'was never written' : status === 1 ? 'is wrong' : want ? 'is right' : 'is unverified'}
        </span>{' '}
        {onDebug && status !== 2 && (
          <button className="link" onClick={() => onDebug(index)}>
            Debug this cell
          </button>
        )}
      </p>
    </div>
  );
}
