import type { editor as monaco } from 'monaco-editor/editor.js';
import { useEffect, useRef, type JSX } from 'react';
import type { Span } from '../../base/diagnostic.ts';
import { useChecking } from '../check/activity.ts';
import { useRun } from '../runs/store.ts';
import { useWorkspace } from '../workspace/store.ts';
import { Commands } from './Commands.tsx';
import { Documents, mark, type Document } from './documents.ts';
import './editor.css';
import { provideAssistance } from './language-service/providers.ts';
import { litLines, watchPointer } from './lines.ts';
import { link, useLink } from './link.ts';
import { createEditor, warmUp } from './monaco.ts';

const OPTIONS: monaco.IStandaloneEditorConstructionOptions = {
  model: null,
  // Tab takes a suggestion. Enter ends the line, as it would with no list open.
  acceptSuggestionOnEnter: 'off',
  // YAML's plain values count as strings.
  quickSuggestions: { other: 'on', strings: 'on', comments: 'off' },
  suggest: { showStatusBar: true, matchOnWordStartOnly: true },
};

/** Keeps an editor and the stores in step, outside React: a keystroke renders nothing. Returns its undoing. */
function attach(editor: monaco.IStandaloneCodeEditor): () => void {
  warmUp(editor);
  const documents = new Documents();
  const stopAssistance = provideAssistance(documents);
  let shown: Document | undefined;
  let marking = 0;
  const revealed = editor.createDecorationsCollection();
  const lit = editor.createDecorationsCollection();
  const linkLine = (part: 'cursor' | 'pointer', line?: number | null): void =>
    link(part, shown && line ? { file: shown.path, line } : null);
  const linkCursor = (): void => linkLine('cursor', editor.getPosition()?.lineNumber);
  editor.onDidChangeCursorPosition(() => {
    revealed.clear();
    linkCursor();
  });
  editor.onDidFocusEditorText(linkCursor);
  watchPointer(editor, (line) => linkLine('pointer', line));

  function light(): void {
    const source = useLink.getState().lit;
    lit.set(litLines(source && source.file === shown?.path ? [source.line] : []));
  }

  function show(): void {
    const { project, file } = useWorkspace.getState();
    const text = project.get(file ?? '');
    const next = typeof text === 'string' ? documents.open(file!, text) : undefined;
    if (next === shown) return;
    if (shown) shown.view = editor.saveViewState();
    shown = next;
    editor.setModel(next?.model ?? null);
    if (next) editor.restoreViewState(next.view);
    linkCursor();
    light();
    if (!next) return;
    editor.updateOptions({ ariaLabel: 'Editor. Ctrl+M (Ctrl+Shift+M on a Mac) lets Tab leave it.' });
    mark(next, useRun.getState().diagnostics);
    mark(next, useChecking.getState().findings, 'check');
  }

  function reveal(target: Span | null, focus: boolean): void {
    if (!target || target.file !== shown?.path) return;
    const position = { lineNumber: target.line, column: target.column };
    editor.setPosition(position);
    editor.revealPositionInCenterIfOutsideViewport(position);
    if (focus) editor.focus();
    // Marked rather than selected, so that the next key does not replace it.
    const range = {
      startLineNumber: target.line,
      startColumn: target.column,
      endLineNumber: target.endLine,
      endColumn: target.endColumn,
    };
    revealed.set([{ range, options: { className: 'revealed' } }]);
  }

  const stopFiles = useWorkspace.subscribe((now, before) => {
    if (now.opening !== before.opening) documents.clear();
    else if (now.file !== before.file) documents.followRename(before.project, now.project);
    show();
    if (now.target !== before.target) reveal(now.target, true);
  });
  const stopLink = useLink.subscribe((now, before) => {
    if (now.lit !== before.lit) light();
    if (now.peeked !== before.peeked) reveal(now.peeked, false);
  });
  const stopMarkers = useRun.subscribe((now, before) => {
    if (now.diagnostics === before.diagnostics) return;
    // Once a frame: problems change with every result, and the verdicts are drawn first.
    cancelAnimationFrame(marking);
    marking = requestAnimationFrame(() => shown && mark(shown, now.diagnostics));
  });
  const stopFindings = useChecking.subscribe(({ findings }, before) => {
    // After the model has taken the edit that changed them.
    if (findings !== before.findings)
      queueMicrotask(() => shown && !shown.model.isDisposed() && mark(shown, findings, 'check'));
  });
  show();
  reveal(useWorkspace.getState().target, true);

  return () => {
    stopFiles();
    stopLink();
    stopMarkers();
    stopFindings();
    stopAssistance();
    cancelAnimationFrame(marking);
    editor.dispose();
    documents.clear();
  };
}

export default function Editor({ hidden }: { hidden: boolean }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<monaco.IStandaloneCodeEditor>(null);
  useEffect(() => attach((editor.current = createEditor(host.current!, OPTIONS))), []);

  function run(command: string): void {
    editor.current!.focus();
    editor.current!.trigger('button', command, null);
  }

  return (
    <>
      <div ref={host} className="editor" hidden={hidden} />
      {!hidden && <Commands run={run} />}
    </>
  );
}
