import type { editor as monaco } from 'monaco-editor/editor.js';
import { commonEnds } from '../../base/text.ts';
import { useSession } from '../session/store.ts';
import { glanceAt } from '../workspace/glance.ts';
import type { Document } from './documents.ts';

const codeLines = (text: string): string[] => text.split('\n').map((line) => line.replace(/\/\/.*/, '').trim());

/** Keeps in view the lines in which a lesson's file differs from its solution, until the student takes over the editor. */
export function showLinesToChange(editor: monaco.IStandaloneCodeEditor, shown: () => Document | undefined): void {
  function scroll(): void {
    const { project } = useSession.getState();
    const { start, solution = '' } = glanceAt(project);
    const answer = project.get(solution);
    const document = shown();
    if (typeof answer !== 'string' || !document || document.path !== start || document.view) return;
    if (document.model.getVersionId() > 1 || !editor.getPosition()?.equals({ lineNumber: 1, column: 1 })) return;
    const lines = codeLines(document.text);
    const [, tail] = commonEnds(lines, codeLines(answer));
    const last = Math.min(lines.length - tail + 1, lines.length);
    editor.setScrollTop(editor.getBottomForLineNumber(last) - editor.getLayoutInfo().height);
  }
  // Lines wrap anew after the event.
  editor.onDidLayoutChange(() => queueMicrotask(scroll));
  editor.onDidChangeModel(() => queueMicrotask(scroll));
}
