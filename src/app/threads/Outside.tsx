import type { JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import { Glyph } from './Cells.tsx';

const MOST_DRAWN = 8;

interface Props {
  /** Each index out of bounds that some thread uses on the array, in order. */
  indices: number[];
  /** Those that the threads in question use. */
  marked: Set<number>;
}

/** Cells for the places outside an array that are accessed. Those that are marked come first where not all fit. */
export function Outside({ indices, marked }: Props): JSX.Element {
  const first = Math.max(
    0,
    Math.min(
      indices.length - MOST_DRAWN,
      indices.findIndex((index) => marked.has(index)),
    ),
  );
  return (
    <ul className="thread-outside mono" aria-label="Indices out of bounds">
      {indices.slice(first, first + MOST_DRAWN).map((index) => (
        <li key={index} data-marked={marked.has(index) || undefined}>
          <Glyph mark="outside" />
          {index}
        </li>
      ))}
      {indices.length > MOST_DRAWN && <li>({formatNumber(indices.length)} in all)</li>}
    </ul>
  );
}
