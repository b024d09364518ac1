import type { editor, IRange } from 'monaco-editor/editor.js';

export function wholeLine(line: number): IRange {
  return { startLineNumber: line, startColumn: 1, endLineNumber: line, endColumn: 1 };
}

/** A lit line has a bar beside it as well as a tint, and a tick on the scroll bar for when it is out of sight. */
export function litLines(lines: number[]): editor.IModelDeltaDecoration[] {
  const overviewRuler = { color: { id: 'editorInfo.foreground' }, position: 7 };
  const options = { isWholeLine: true, className: 'lit-line', linesDecorationsClassName: 'lit-bar', overviewRuler };
  return lines.map((line) => ({ range: wholeLine(line), options }));
}

/** Calls `onEvent` with the line under the pointer, or null where there is none. */
export function watchPointer(code: editor.ICodeEditor, onEvent: (line: number | null) => void): void {
  code.onMouseMove(({ target }) => onEvent(lineUnder(target)));
  code.onMouseLeave(() => onEvent(null));
  // A pointer that was left lying there should not outrank the keys.
  code.onKeyDown(() => onEvent(null));
}

export function lineUnder(target: editor.IMouseTarget): number | null {
  const detail = 'detail' in target && typeof target.detail === 'object' ? target.detail : {};
  // Below the last line, and on a diff's removed lines, Monaco names the nearest line.
  const between = 'viewZoneId' in detail || ('isAfterLines' in detail && detail.isAfterLines);
  return between || target.element?.closest('.scrollbar') ? null : (target.position?.lineNumber ?? null);
}
