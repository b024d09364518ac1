import { editor } from 'monaco-editor/editor.js';
import { optionsFor } from '../editor/monaco.ts';

/** Monaco takes its size in pixels, once. */
export function followPageSize(): void {
  const { fontSize } = optionsFor(document.body);
  for (const one of [...editor.getDiffEditors(), ...editor.getEditors()]) one.updateOptions({ fontSize });
}
