import { memo, type JSX } from 'react';
import type { OutputView } from '../../verify/compare.ts';
import { paintSwatch, SCALES, specialAt, SPECIALS, type Special } from './paint.ts';
import type { Bins } from './plane.ts';

export function roughly(value: number): string {
  const size = Math.abs(value);
  return size !== 0 && (size < 1e-3 || size >= 1e6) ? value.toExponential(2) : String(Number(value.toPrecision(3)));
}

function Ramp({ name, low, high }: { name: keyof typeof SCALES; low: number; high: number }): JSX.Element {
  const stops = Array.from({ length: 9 }, (_, stop) => SCALES[name](stop / 8));
  return (
    <li>
      {{ value: 'value', right: 'within tolerance', wrong: 'wrong by' }[name]}
      <span className="mono">{roughly(low)}</span>
      <span className="ramp" style={{ background: `linear-gradient(to right, ${stops.join()})` }} />
      <span className="mono">{roughly(high)}</span>
    </li>
  );
}

interface Props {
  view: OutputView;
  bins: Bins;
  /** The expected output and the error are drawn too. */
  compared: boolean;
  note: string;
}

/** Lists only what the maps show. */
export const Legend = memo(function Legend({ view, bins, compared, note }: Props): JSX.Element {
  const drawn = [...bins.elements].filter((index) => index >= 0);
  const kinds = compared ? (['got', 'expected'] as const) : (['got'] as const);
  const shown = new Set(kinds.flatMap((kind) => drawn.map((index) => specialAt(view, kind, index))));
  const specials = (Object.keys(SPECIALS) as Special[]).filter((special) => shown.has(special));
  const anyRight = compared && drawn.some((index) => view.status[index] === 0);
  return (
    <ul className="legend" aria-label="Legend">
      <Ramp name="value" low={bins.low} high={bins.high} />
      {anyRight && bins.rightError > 0 && <Ramp name="right" low={0} high={bins.rightError} />}
      {anyRight && bins.rightError === 0 && (
        <li>
          <span className="swatch" style={{ background: SCALES.right(0) }} />
          exact
        </li>
      )}
      {compared && drawn.some((index) => view.status[index] === 1 && !specialAt(view, 'error', index)) && (
        <Ramp name="wrong" low={0} high={bins.wrongError} />
      )}
      {specials.map((special) => (
        <li key={special}>
          <canvas
            className="swatch"
            width={24}
            height={24}
            ref={(canvas) => void (canvas && paintSwatch(canvas, special))}
          />
          {special}
        </li>
      ))}
      {note && <li>{note}</li>}
    </ul>
  );
});
