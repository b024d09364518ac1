// Dims the branches that the preprocessor leaves out for the variant on screen.
import type { editor } from 'monaco-editor/editor.js';
import { DEBOUNCE_MS } from '../session/store.ts';
import type { Document } from './documents.ts';
import { ask, chosen } from './language-service/client.ts';
import { paragraph } from './language-service/markdown.ts';

/** Returns what brings the dimming up to date, once typing pauses. Until then the editor moves it with the text. */
export function showInactive(code: editor.ICodeEditor, shown: () => Document | undefined): () => void {
  const dimmed = code.createDecorationsCollection();
  let timer: number | undefined;
  let asked = 0;

  async function draw(): Promise<void> {
    const document = shown();
    const turn = ++asked;
    // Most files have no condition, and need not start the worker.
    if (document?.model.getLanguageId() !== 'wgsl' || !/[#@]\s*if/.test(document.text)) return dimmed.clear();
    const { path: file, text } = document;
    const found = await ask((service) => service.inactiveLines({ file, line: 1, column: 1, chosen: chosen() }));
    if (turn !== asked || shown() !== document || document.text !== text) return;
    if (!found) return dimmed.clear();
    const options = {
      inlineClassName: 'inactive',
      hoverMessage: { value: paragraph(`This is left out for ${found.subject}.`) },
    };
    dimmed.set(
      found.lines.map(({ line, endLine }) => {
        const endColumn = document.model.getLineMaxColumn(endLine);
        return { range: { startLineNumber: line, startColumn: 1, endLineNumber: endLine, endColumn }, options };
      }),
    );
  }

  code.onDidDispose(() => {
    clearTimeout(timer);
    asked++;
  });
  return () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => void draw(), DEBOUNCE_MS);
  };
}
