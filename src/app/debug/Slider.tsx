import { useEffect, useEffectEvent, useRef, useState, type JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import type { Destination } from '../../threads/stepping.ts';

interface Props {
  title: string;
  label: string;
  /** From 0. It is shown from 1. */
  value: number;
  count: number;
  /** There are more than `count`. */
  more?: boolean;
  leadsTo: (value: number) => Destination;
  onMove: (to: Destination) => void;
}

/** Moves the thread as it is dragged. A step that takes another simulation waits until it is let go. */
export function Slider({ title, label, value, count, more, leadsTo, onMove }: Props): JSX.Element {
  const [dragged, setDragged] = useState<{ from: number; to: number }>();
  if (dragged && dragged.from !== value) setDragged(undefined);
  const shown = dragged?.to ?? value;
  const input = useRef<HTMLInputElement>(null);

  const onRelease = useEffectEvent(() => {
    const to = leadsTo(input.current!.valueAsNumber - 1);
    if (typeof to !== 'number') onMove(to);
  });
  useEffect(() => {
    // React's own `onChange` is the `input` event.
    const element = input.current!;
    const listener = (): void => onRelease();
    element.addEventListener('change', listener);
    return () => element.removeEventListener('change', listener);
  }, []);

  function drag(next: number): void {
    const to = leadsTo(next);
    setDragged(typeof to === 'number' ? undefined : { from: value, to: next });
    if (typeof to === 'number') onMove(to);
  }

  return (
    <label className="debug-slider">
      <span>{title}</span>
      <input
        ref={input}
        type="range"
        aria-label={label}
        min={1}
        max={count}
        value={shown + 1}
        onChange={({ target }) => drag(target.valueAsNumber - 1)}
      />
      <span style={{ minWidth: `${2 * formatNumber(count).length + 4}ch` }}>
        {formatNumber(shown + 1)} of {formatNumber(count)}
        {more && '+'}
      </span>
    </label>
  );
}
