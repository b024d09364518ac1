import { useEffect, useRef, type JSX } from 'react';
import { DTYPES } from '../../tensor/dtype.ts';
import type { OutputView } from '../../verify/compare.ts';
import { planeFor, type LookProps } from './looks.ts';

/** The readout has every digit. */
const DIGITS = 4;

export function shortValue({ dtype }: Pick<OutputView, 'dtype'>, value: number): string {
  const isWhole = !DTYPES[dtype].float || (Number.isInteger(value) && Math.abs(value) < 1e7);
  if (isWhole || !Number.isFinite(value)) return String(value);
  const size = Math.abs(value);
  return size < 1e-4 || size >= 1e7 ? value.toExponential(2) : String(Number(value.toPrecision(DIGITS)));
}

/** The numbers of one slice. A wrong one is marked, and has the expected one beneath it. */
export function Numbers({ view, shown, pointAt }: LookProps): JSX.Element {
  const { shape, got, want, status } = view;
  const { rows, columns, count } = planeFor('Numbers', shape);
  const start = shown - (shown % count);
  const marked = useRef<HTMLTableCellElement>(null);
  useEffect(() => {
    const holder = marked.current!.closest('.cells')!;
    // Not `scrollIntoView`, which would move the page round an embed too.
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = holder;
    const { offsetTop, offsetLeft, offsetHeight, offsetWidth } = marked.current!;
    holder.scrollTo(
      Math.max(Math.min(scrollLeft, offsetLeft), offsetLeft + offsetWidth - clientWidth),
      Math.max(Math.min(scrollTop, offsetTop), offsetTop + offsetHeight - clientHeight),
    );
  }, [shown]);

  function cell(index: number): JSX.Element {
    if (index >= start + count) return <td key={index} />;
    return (
      <td
        key={index}
        ref={index === shown ? marked : undefined}
        className={status[index] ? 'bad' : undefined}
        aria-current={index === shown || undefined}
        {...pointAt({ rows: 1, columns: 1 }, () => index)}
      >
        {status[index] === 2 ? '–' : `${status[index] ? '✗ ' : ''}${shortValue(view, got[index]!)}`}
        {status[index] !== 0 && want && <small> {shortValue(view, want[index]!)}</small>}
      </td>
    );
  }

  const across = [...Array(columns).keys()];
  const marks = status.subarray(start, start + count);
  const notes = [
    marks.includes(1) && '✗ is wrong.',
    marks.includes(2) && '– is unwritten.',
    want && 'Expected is beneath.',
  ];
  const isWrapped = shape.length < 2;
  return (
    <>
      <table className="numbers mono" aria-label={`Numbers of ${view.name}`}>
        <thead>
          <tr>
            <td />
            {across.map((column) => (
              <th key={column} scope="col">
                {isWrapped && rows > 1 ? `+${column}` : column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {Array.from({ length: rows }, (_, row) => (
            <tr key={row}>
              <th scope="row">{isWrapped ? row * columns : row}</th>
              {across.map((column) => cell(start + row * columns + column))}
            </tr>
          ))}
        </tbody>
      </table>
      {marks.some(Boolean) && <p className="footnote">{notes.filter(Boolean).join(' ')}</p>}
    </>
  );
}
