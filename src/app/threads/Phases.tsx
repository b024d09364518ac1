import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { JSX } from 'react';
import type { Span } from '../../base/diagnostic.ts';
import { SourceLink } from '../ui/text.tsx';

interface Props {
  count: number;
  /** Null for all. */
  phase: number | null;
  /** Of the workgroup in question. */
  barriers: Span[];
  onPick: (phase: number | null) => void;
}

/** "All" comes before the first phase and after the last, so either button steps all the way round. */
export function Phases({ count, phase, barriers, onPick }: Props): JSX.Element {
  if (count === 1) return <span className="muted">No barriers</span>;
  const position = phase === null ? 0 : phase + 1;
  const go = (to: number): void => onPick(to % (count + 1) === 0 ? null : (to % (count + 1)) - 1);
  const end = phase === null ? undefined : barriers[phase];
  return (
    <div className="thread-phases" role="group" aria-label="Barrier phases">
      <button className="button icon" aria-label="Previous phase" data-repeats onClick={() => go(position + count)}>
        <ChevronLeft />
      </button>
      <button className="button icon" aria-label="Next phase" data-repeats onClick={() => go(position + 1)}>
        <ChevronRight />
      </button>
      <input
        type="range"
        aria-label="Phase"
        aria-valuetext={phase === null ? 'All' : String(position)}
        max={count}
        value={position}
        onChange={({ target }) => go(target.valueAsNumber)}
      />
      <span className="clipped">
        <b>{phase === null ? `All ${count} phases` : `Phase ${position} of ${count}`}</b>
        {end && (
          <>
            , up to <SourceLink at={end} />
          </>
        )}
      </span>
    </div>
  );
}
