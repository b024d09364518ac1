import { KeyCode, type editor } from 'monaco-editor/editor.js';
import { linesFrom, sourceOf, type Origins, type SourceLine } from '../../engine/queries/origins.ts';
import { lineUnder, litLines, watchPointer } from '../editor/lines.ts';
import { link } from '../editor/link.ts';
import { showSpan } from '../session/files.ts';
import { useSession } from '../session/store.ts';

/** Lowered text to show. */
export interface Text {
  wgsl: string;
  /** Null while edits may have moved the source's lines. */
  origins: Origins | null;
}

/** Ties a read-only editor to the source: lines light up together, and a click or Enter goes to the source. */
export function linkListing(code: editor.ICodeEditor): { show(text: Text): void; end(): void } {
  const lit = code.createDecorationsCollection();
  let origins: Origins | null = null;
  const sourceAt = (line: number | null | undefined): SourceLine | null =>
    origins && line ? sourceOf(origins, line) : null;

  function light(): void {
    const { cursor, pointer } = useSession.getState().lines;
    lit.set(litLines(origins ? linesFrom(origins, pointer ?? cursor) : []));
  }

  function reveal(): void {
    if (code.hasTextFocus()) return;
    const all = origins ? linesFrom(origins, useSession.getState().lines.cursor) : [];
    // A statement also causes the declarations of the names that it uses, which are of less interest.
    const inBodies = all.filter((line) => code.getModel()!.getLineFirstNonWhitespaceColumn(line) > 1);
    const lines = inBodies.length > 0 ? inBodies : all;
    const inSight = code
      .getVisibleRanges()
      .some(({ startLineNumber, endLineNumber }) => lines.some((at) => at >= startLineNumber && at <= endLineNumber));
    if (lines.length > 0 && !inSight) code.revealLineNearTop(lines[0]!);
  }

  function goTo(line: number | null | undefined): void {
    const source = sourceAt(line);
    if (source) showSpan({ ...source, column: 1, endLine: source.line, endColumn: 1 });
  }

  watchPointer(code, (line) => link('pointer', sourceAt(line)));
  code.onDidChangeCursorPosition(({ position }) => {
    if (code.hasTextFocus()) link('cursor', sourceAt(position.lineNumber));
  });
  code.onMouseUp(({ target, event }) => {
    // A drag selects text to copy.
    if (event.leftButton && code.getSelection()?.isEmpty()) goTo(lineUnder(target));
  });
  code.onKeyDown((event) => {
    if (event.keyCode !== KeyCode.Enter || event.ctrlKey || event.metaKey || !code.hasTextFocus()) return;
    event.preventDefault();
    goTo(code.getPosition()?.lineNumber);
  });
  const stop = useSession.subscribe(({ lines: now }, { lines: before }) => {
    if (now.cursor !== before.cursor) reveal();
    if (now.cursor !== before.cursor || now.pointer !== before.pointer) light();
  });

  return {
    show(text) {
      const first = code.getValue() === '';
      if (code.getValue() !== text.wgsl) {
        // The scroll position outlasts a change of text, so that an edit's effect can be watched.
        const view = code.saveViewState();
        code.setValue(text.wgsl);
        code.restoreViewState(view);
      }
      origins = text.origins;
      light();
      if (first) reveal();
    },
    end() {
      stop();
      link('pointer', null);
    },
  };
}
