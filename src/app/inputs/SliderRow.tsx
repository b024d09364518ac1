import { useEffect, useId, useRef, useState, type JSX } from 'react';
import type { Slider, Turning } from '../../inputs/sliders.ts';
import { Message } from '../ui/text.tsx';
import { requestSliderMove } from './live.ts';

interface Scale {
  min: number;
  max: number;
  step: number;
}

/** The least of 1, 2 and 5 times a power of ten that is at least `size`. */
function nice(size: number): number {
  const power = Math.floor(Math.log10(size));
  return [1, 2, 5, 10].map((digit) => Number(`${digit}e${power}`)).find((one) => one >= size)!;
}

/** A slider's travel: the param's `range` if `value` is in that, or else one with `value` well inside it. */
function scaleOf({ kind, value, limits }: Slider): Scale {
  if (limits && limits[0] < limits[1] && value >= limits[0] && value <= limits[1]) {
    const [min, max] = limits;
    return { min, max, step: kind === 'f32' ? nice((max - min) / 200) : 1 };
  }
  const size = Number.isFinite(value) ? Math.abs(value) : 0;
  if (kind === 'f32') {
    const max = nice(2 * size || 1);
    return { min: value > 0 ? 0 : -max, max, step: Number(`1e${Math.floor(Math.log10(max)) - 2}`) };
  }
  const max = Math.max(kind === 'dim' ? 64 : 16, 2 ** Math.ceil(Math.log2(2 * size)));
  return { min: kind === 'dim' ? Math.min(1, value) : kind === 'i32' && value <= 0 ? -max : 0, max, step: 1 };
}

export function SliderRow(slider: Slider & { onTurn?: (turning: Turning) => void }): JSX.Element {
  const { name, kind, value, lock, onTurn = requestSliderMove } = slider;
  // Once slid, the scale stays put while the value is in it, or it would run from the pointer. Typing frees it.
  const [slid, setSlid] = useState<Scale | null>(null);
  const [typed, setTyped] = useState<string | null>(null);
  const dragging = useRef(false);
  const field = useRef<HTMLInputElement>(null);
  const id = useId();
  const scale = slid && value >= slid.min && value <= slid.max ? slid : scaleOf(slider);

  function turn(to: number, dragged = false): void {
    const { step } = scale;
    if (Number.isFinite(to) && to !== value)
      onTurn({ name, value: to, step, onward: !dragged && Math.abs(to - value) < 1.5 * step });
  }

  // React's `onChange` comes with each digit. The DOM's comes with Enter, an arrow, or leaving the field.
  useEffect(() => {
    const input = field.current;
    const commit = (): void => {
      turn(input!.valueAsNumber);
      setTyped(null);
      setSlid(null);
    };
    input?.addEventListener('change', commit);
    return () => input?.removeEventListener('change', commit);
  });

  return (
    <li className="slider-row">
      <label className="mono clipped" htmlFor={id} title={name}>
        {name}
      </label>
      <small>{kind}</small>
      {lock ? (
        <small>
          <Message text={lock} />
        </small>
      ) : kind === 'bool' ? (
        <span />
      ) : (
        <input
          type="range"
          aria-label={name}
          {...scale}
          value={Number.isFinite(value) ? value : 0}
          onPointerDown={() => (dragging.current = true)}
          onKeyDown={() => (dragging.current = false)}
          onChange={({ target }) => {
            setSlid(scale);
            turn(target.valueAsNumber, dragging.current);
          }}
        />
      )}
      {kind === 'bool' ? (
        <input id={id} type="checkbox" disabled={!!lock} checked={value !== 0} onChange={() => turn(1 - value)} />
      ) : (
        <input
          ref={field}
          id={id}
          type="number"
          className="field mono"
          step={kind === 'f32' ? 'any' : 1}
          disabled={!!lock}
          placeholder={String(value)}
          value={typed ?? (Number.isFinite(value) ? value : '')}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          onChange={() => undefined}
          onBlur={() => setTyped(null)}
        />
      )}
    </li>
  );
}
