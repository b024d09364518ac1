import './editor.css';
import type { editor as monaco } from 'monaco-editor/editor.js';
import { useEffect, useRef, type JSX } from 'react';
import type { Span } from '../../base/diagnostic.ts';
import { useSession, watchSession } from '../session/store.ts';
import { showInactive } from './dimming.ts';
import { Documents, mark, type Document } from './documents.ts';
import { provideAssistance } from './language-service/providers.ts';
import { showLinesToChange } from './lesson-lines.ts';
import { litLines, watchPointer } from './lines.ts';
import { link } from './link.ts';
import { createEditor, warmUp } from './monaco.ts';
import { showStepping } from './stepping.ts';

const MAC = /Mac|iP/.test(navigator.platform);

/** What the editor can do at its cursor, for those who do not know its keys yet. */
const COMMANDS = [
  { id: 'editor.action.quickOutline', label: 'Outline', keys: MAC ? '⇧⌘O' : 'Ctrl+Shift+O' },
  { id: 'editor.action.triggerSuggest', label: 'Suggest', keys: 'Ctrl+Space' },
  { id: 'editor.action.revealDefinition', label: 'Go to definition', keys: 'F12' },
  { id: 'editor.action.quickFix', label: 'Quick fix', keys: MAC ? '⌘.' : 'Ctrl+.' },
];

const OPTIONS: monaco.IStandaloneEditorConstructionOptions = {
  model: null,
  // Tab takes a suggestion. Enter ends the line, as it would with no list open.
  acceptSuggestionOnEnter: 'off',
  // YAML's plain values count as strings.
  quickSuggestions: { other: 'on', strings: 'on', comments: 'off' },
  suggest: { showStatusBar: true, matchOnWordStartOnly: true },
};

/** Keeps an editor and the session in step, outside React: a keystroke renders nothing. Returns its undoing. */
function attach(editor: monaco.IStandaloneCodeEditor): () => void {
  warmUp(editor);
  const documents = new Documents();
  const stopAssistance = provideAssistance(documents);
  let shown: Document | undefined;
  let marking = 0;
  const revealed = editor.createDecorationsCollection();
  const lit = editor.createDecorationsCollection();
  const drawStepping = showStepping(editor, () => shown);
  const drawInactive = showInactive(editor, () => shown);
  showLinesToChange(editor, () => shown);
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
    const source = useSession.getState().lines.lit;
    lit.set(litLines(source && source.file === shown?.path ? [source.line] : []));
  }

  function show(): void {
    const { project, file } = useSession.getState();
    const text = project.get(file ?? '');
    const next = typeof text === 'string' ? documents.open(file!, text) : undefined;
    if (next === shown) return;
    if (shown) shown.view = editor.saveViewState();
    shown = next;
    editor.setModel(next?.model ?? null);
    if (next) editor.restoreViewState(next.view);
    linkCursor();
    light();
    drawStepping();
    drawInactive();
    if (!next) return;
    editor.updateOptions({ ariaLabel: 'Editor. Ctrl+M (Ctrl+Shift+M on a Mac) lets Tab leave it.' });
    mark(next, useSession.getState().diagnostics);
    mark(next, useSession.getState().checkFindings, 'check');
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

  const stopWatching = watchSession({
    onOpen() {
      cancelAnimationFrame(marking);
      documents.clear();
      show();
    },
    onChange(now, before) {
      if (now.file !== before.file) documents.followRename(before.project, now.project);
      if (now.file !== before.file || now.project !== before.project) show();
      if ((['project', 'choice', 'focus', 'phase'] as const).some((key) => now[key] !== before[key])) drawInactive();
      if (now.target !== before.target) reveal(now.target, true);
      if (now.lines.lit !== before.lines.lit) light();
      if (now.debug !== before.debug) drawStepping();
      if (now.lines.peeked !== before.lines.peeked) reveal(now.lines.peeked, false);
      if (now.diagnostics !== before.diagnostics) {
        // Once a frame: problems change with every result, and the verdicts are drawn first.
        cancelAnimationFrame(marking);
        marking = requestAnimationFrame(() => shown && mark(shown, now.diagnostics));
      }
      // After the model has taken the edit that changed them.
      if (now.checkFindings !== before.checkFindings)
        queueMicrotask(() => shown && !shown.model.isDisposed() && mark(shown, now.checkFindings, 'check'));
    },
  });
  show();
  reveal(useSession.getState().target, true);

  return () => {
    stopWatching();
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
      {!hidden && (
        <div className="editor-commands" role="group" aria-label="Commands at the cursor">
          {COMMANDS.map(({ id, label, keys }) => (
            <button key={id} className="button quiet" aria-label={label} title={keys} onClick={() => run(id)}>
              {label} <span aria-hidden>{keys}</span>
            </button>
          ))}
        </div>
      )}
    </>
  );
}
