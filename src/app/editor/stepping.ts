// What the debugger draws in the editor: the followed thread's line and values, and the breakpoints.
import { editor as monaco, KeyCode } from 'monaco-editor/editor.js';
import type { Span } from '../../base/diagnostic.ts';
import type { LineValues } from '../../threads/values.ts';
import { toggleBreakpoint } from '../debug/control.ts';
import { update, useSession } from '../session/store.ts';
import type { Document } from './documents.ts';
import { lineUnder, wholeLine } from './lines.ts';

/** More would wrap over several rows. The panel has the rest. */
const MOST_CHARACTERS = 72;

function valuesOf({ line, text, faults }: LineValues, model: monaco.ITextModel): monaco.IModelDeltaDecoration[] {
  const column = model.getLineMaxColumn(line);
  const range = { ...wholeLine(line), startColumn: column, endColumn: column };
  const clipped = text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS - 1)}…` : text;
  const parts = { 'thread-values': clipped, 'thread-faults': faults.join(', ') };
  return Object.entries(parts)
    .filter(([, part]) => part !== '')
    .flatMap(
      ([name, part]) =>
        [
          [' ', 'thread-gap'],
          [` ${part} `, name],
        ] as const,
    )
    .map(([content, inlineClassName]) => {
      const after = { content, inlineClassName, cursorStops: monaco.InjectedTextCursorStops.None };
      return { range, options: { after, showIfCollapsed: true } };
    });
}

function stepLine({ line }: Span, name: string): monaco.IModelDeltaDecoration {
  const overviewRuler = { color: { id: 'editorWarning.foreground' }, position: 7 };
  const options = { isWholeLine: true, className: `${name}-line`, firstLineDecorationClassName: `${name}-arrow` };
  return { range: wholeLine(line), options: { ...options, overviewRuler } };
}

/** Returns what draws it all again, for when the debugger's state or the shown file has changed. */
export function showStepping(editor: monaco.IStandaloneCodeEditor, shown: () => Document | undefined): () => void {
  const values = editor.createDecorationsCollection();
  const dots = editor.createDecorationsCollection();
  const stepping = editor.createContextKey<boolean>('assayStepping', false);
  const toggle = (line?: number | null): void => void (line && toggleBreakpoint({ file: shown()!.path, line }));

  editor.onMouseDown(({ target }) => {
    if (target.type === monaco.MouseTargetType.GUTTER_GLYPH_MARGIN) toggle(lineUnder(target));
  });
  editor.addAction({
    id: 'assay.toggleBreakpoint',
    label: 'Toggle Breakpoint',
    keybindings: [KeyCode.F9],
    precondition: 'assayStepping',
    contextMenuGroupId: 'debug',
    run: () => toggle(editor.getPosition()?.lineNumber),
  });
  // A breakpoint moves with its line.
  function followEdit(): void {
    if (dots.length === 0) return;
    const file = shown()!.path;
    const lines = new Set(dots.getRanges().map(({ startLineNumber }) => startLineNumber));
    update('debug', ({ breakpoints }) => ({
      breakpoints: [...breakpoints.filter((one) => one.file !== file), ...[...lines].map((line) => ({ file, line }))],
    }));
  }
  editor.onDidChangeModelContent(followEdit);

  // While values are on show, a line must not wrap at a decimal point.
  const breaks = editor.getOption(monaco.EditorOption.wordWrapBreakAfterCharacters);
  let revealed: unknown;
  return () => {
    const { marks, breakpoints, stepping: isStepping } = useSession.getState().debug;
    if (stepping.get() !== isStepping)
      editor.updateOptions({
        glyphMargin: isStepping,
        wordWrapBreakAfterCharacters: isStepping ? breaks.replace('.', '') : breaks,
      });
    stepping.set(isStepping);
    const { path, model } = shown() ?? {};
    if (!model) return;
    const isHere = (at: Pick<Span, 'file' | 'line'>): boolean => at.file === path && at.line <= model.getLineCount();
    dots.set(
      breakpoints.filter(isHere).map(({ line }) => {
        const column = model.getLineFirstNonWhitespaceColumn(line) || 1;
        const range = { ...wholeLine(line), startColumn: column, endColumn: model.getLineMaxColumn(line) };
        const stickiness = monaco.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges;
        return { range, options: { glyphMarginClassName: 'breakpoint', stickiness } };
      }),
    );
    if (!marks) return values.clear();
    const { current, other, lines, reveal } = marks;
    values.set([
      ...(other && isHere(other) && !(isHere(current) && current.line === other.line)
        ? [stepLine(other, 'other')]
        : []),
      ...(isHere(current) ? [stepLine(current, 'step')] : []),
      ...lines.filter(isHere).flatMap((line) => valuesOf(line, model)),
    ]);
    if (reveal && revealed !== marks && isHere(current)) editor.revealLineInCenterIfOutsideViewport(current.line);
    revealed = marks;
  };
}
