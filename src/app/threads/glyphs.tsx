// Each mark has a shape of its own, and they show through each other.
import type { JSX } from 'react';
import type { Mark } from '../../threads/marks.ts';

/** Paths from the top left corner of a cell of side 1, in the order of drawing. */
export const GLYPHS: Record<Mark, string> = {
  write: 'm.06.06h.88v.88h-.88z',
  through: 'm0 1v-.3l.7-.7h.3v.3l-.7.7z',
  read: 'm.18.5a.32.32 0 1 0 .64 0a.32.32 0 1 0-.64 0z',
};

export function Glyph({ mark }: { mark: Mark }): JSX.Element {
  return (
    <svg className="thread-glyph" viewBox="0 0 1 1" aria-hidden>
      <path data-mark={mark} d={`M0 0${GLYPHS[mark]}`} />
    </svg>
  );
}
