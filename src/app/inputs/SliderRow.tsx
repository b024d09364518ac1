import { useEffect, useId, useRef, useState, type CSSProperties, type JSX } from 'react';
import { scaleOf, type Scale } from '../../inputs/scale.ts';
import type { Slider, Turning } from '../../inputs/sliders.ts';
import { requestSliderMove } from './live.ts';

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
    <li className="slider" title={lock?.replaceAll('`', '') ?? `${name}: ${kind}`}>
      <label className="mono clipped" htmlFor={id}>
        {name}
      </label>
      {!lock && kind !== 'bool' && (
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
          style={
            {
              '--digits': Math.min(
                10,
                Math.max(kind === 'f32' ? 5 : 3, String(scale.max).length, String(value).length),
              ),
            } as CSSProperties
          }
          step={kind === 'f32' ? 'any' : 1}
          disabled={!!lock}
          aria-description={lock ?? undefined}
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
