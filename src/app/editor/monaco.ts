// Monaco with only the features in use. The package's own entry point brings every language and several times the script.
import 'monaco-editor/features/bracketMatching/register.js';
import 'monaco-editor/features/clipboard/register.js';
import 'monaco-editor/features/codeAction/register.js';
import 'monaco-editor/features/codeEditor/register.js';
import 'monaco-editor/features/codicon/register.js';
import 'monaco-editor/features/comment/register.js';
import 'monaco-editor/features/contextmenu/register.js';
import 'monaco-editor/features/find/register.js';
import 'monaco-editor/features/gotoError/register.js';
import 'monaco-editor/features/gotoSymbol/register.js';
import 'monaco-editor/features/hover/register.js';
import 'monaco-editor/features/linesOperations/register.js';
import 'monaco-editor/features/multicursor/register.js';
import 'monaco-editor/features/quickOutline/register.js';
import 'monaco-editor/features/readOnlyMessage/register.js';
import 'monaco-editor/features/referenceSearch/register.js';
import 'monaco-editor/features/snippet/register.js';
import 'monaco-editor/features/toggleTabFocusMode/register.js';
import 'monaco-editor/features/wordOperations/register.js';
// No feature's entry point brings these two.
import { editor } from 'monaco-editor/editor.js';
import 'monaco-editor/editor/contrib/gotoSymbol/browser/goToCommands.js';
import 'monaco-editor/editor/contrib/suggest/browser/suggestController.js';
import EditorWorker from 'monaco-editor/editor/editor.worker.js?worker';
import 'monaco-editor/languages/definitions/javascript/register.js';
import './languages.ts';
import './themes.ts';

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

/** What every editor on the page has in common. */
export function optionsFor(host: HTMLElement): editor.IStandaloneEditorConstructionOptions {
  const style = getComputedStyle(host);
  return {
    automaticLayout: true,
    fixedOverflowWidgets: true,
    fontFamily: style.getPropertyValue('--mono'),
    fontSize: Math.round(parseFloat(style.fontSize)),
    hideCursorInOverviewRuler: true,
    lineHeight: 1.55,
    lineNumbersMinChars: 4,
    minimap: { enabled: false },
    overviewRulerBorder: false,
    padding: { top: 10, bottom: 10 },
    renderFinalNewline: 'on',
    scrollBeyondLastLine: false,
    scrollbar: { useShadows: false, verticalScrollbarSize: 10, horizontalScrollbarSize: 10 },
    wordBasedSuggestions: 'off',
    wordWrap: 'on',
    wrappingIndent: 'same',
  };
}

export function createEditor(
  host: HTMLElement,
  options: editor.IStandaloneEditorConstructionOptions,
): editor.IStandaloneCodeEditor {
  return editor.create(host, { ...optionsFor(host), ...options });
}

/** Types into a model that nobody sees. A script is compiled as it first runs, which would else make the first key slow. */
export function warmUp(code: editor.ICodeEditor): void {
  const model = editor.createModel('{}', 'wgsl');
  code.setModel(model);
  code.trigger('keyboard', 'type', { text: ';' });
  code.render();
  model.dispose();
}

/** Monaco takes its size in pixels, once. */
export function followPageSize(): void {
  const { fontSize } = optionsFor(document.body);
  for (const one of [...editor.getDiffEditors(), ...editor.getEditors()]) one.updateOptions({ fontSize });
}

/** At the end of its text, an editor passes the wheel on to the page around the frame. */
export function letPageScroll(): void {
  // Monaco reads this option only while it makes an editor, so it has to be the default by then.
  Object.assign(editor.EditorOptions.scrollbar.defaultValue, { alwaysConsumeMouseWheel: false });
}
