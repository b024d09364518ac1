// What ties the editor to the panels that show what became of its lines.
import type { Span } from '../../base/diagnostic.ts';
import type { SourceLine } from '../../engine/queries/origins.ts';
import { showFile } from '../session/files.ts';
import { update, useSession } from '../session/store.ts';

export interface LineLinks {
  /** The line of the cursor that moved last: the editor's, or else the source of a listing's. */
  cursor: SourceLine | null;
  /** The same for the pointer, which wins while it is over a line. */
  pointer: SourceLine | null;
  /** The line that the editor lights, since its output is lit. */
  lit: SourceLine | null;
  /** The place last peeked at. Each request is a new object. */
  peeked: Span | null;
}

export function link(part: 'cursor' | 'pointer' | 'lit', to: SourceLine | null): void {
  const from = useSession.getState().lines[part];
  if (from?.file !== to?.file || from?.line !== to?.line) update('lines', { [part]: to });
}

/** Shows a place in the editor, and leaves the keyboard where it is. */
export function peek(span: Span): void {
  if (!useSession.getState().project.has(span.file)) return;
  showFile(span.file);
  update('lines', { peeked: { ...span } });
}
