import { editor, MarkerSeverity, type Uri } from 'monaco-editor/editor.js';
import { isError, type Diagnostic } from '../../base/diagnostic.ts';
import { kindOf, type Project } from '../../base/project.ts';
import { commonEnds } from '../../base/text.ts';
import { writeFile } from '../files/actions.ts';

const LANGUAGES = { contract: 'fkc', wgsl: 'wgsl', reference: 'javascript', data: 'plaintext' };

export interface Document {
  path: string;
  model: editor.ITextModel;
  /** The file's text as the project last had it. A model changes mixed line endings, so its own text may differ. */
  text: string;
  view: editor.ICodeEditorViewState | null;
}

function languageOf(path: string): string {
  // A file of no kind is most likely there to be included.
  return LANGUAGES[kindOf(path) ?? (/\.(md|txt|json)$/i.test(path) ? 'data' : 'wgsl')];
}

/** Leaves alone the lines at both ends that stay, so that they keep their colours and the cursor. */
function editTo(model: editor.ITextModel, text: string): editor.IIdentifiedSingleEditOperation {
  const old = model.getLinesContent();
  const now = text.split(/\r\n?|\n/);
  const [head, tail] = commonEnds(old, now, Math.min(old.length, now.length) - 1);
  const endLineNumber = old.length - tail;
  const range = {
    startLineNumber: head + 1,
    startColumn: 1,
    endLineNumber,
    endColumn: model.getLineMaxColumn(endLineNumber),
  };
  return { range, text: now.slice(head, now.length - tail).join('\n') };
}

/** A model, and so an undo history, for each file that has been shown. A deleted file keeps its own, for Undo. */
export class Documents {
  readonly #byPath = new Map<string, Document>();

  open(path: string, text: string): Document {
    const document = this.#byPath.get(path) ?? this.#create(path, text);
    if (document.text !== text) {
      // Replaced from outside the editor. As an edit, that can be undone too.
      const { model } = document;
      model.pushStackElement();
      model.pushEditOperations(null, [editTo(model, text)], () => null);
    }
    return document;
  }

  withUri(uri: Uri): Document | undefined {
    return [...this.#byPath.values()].find(({ model }) => model.uri.toString() === uri.toString());
  }

  /** A file that goes as another with its text comes has been renamed, and takes its history along. */
  followRename(before: Project, now: Project): void {
    const renamed = [...this.#byPath.values()].find(({ path }) => before.has(path) && !now.has(path));
    const to = renamed && [...now.keys()].find((path) => !before.has(path) && now.get(path) === renamed.text);
    if (!to) return;
    this.#byPath.get(to)?.model.dispose();
    this.#byPath.delete(renamed.path);
    this.#byPath.set(to, Object.assign(renamed, { path: to }));
    editor.setModelLanguage(renamed.model, languageOf(to));
  }

  clear(): void {
    for (const { model } of this.#byPath.values()) model.dispose();
    this.#byPath.clear();
  }

  #create(path: string, text: string): Document {
    const model = editor.createModel(text, languageOf(path));
    model.updateOptions({ tabSize: 2, indentSize: 2, insertSpaces: true });
    const document: Document = { path, model, text, view: null };
    model.onDidChangeContent(() => writeFile(document.path, (document.text = model.getValue())));
    this.#byPath.set(path, document);
    return document;
  }
}

/** A diagnostic at each place that it is about. */
function placesOf(problem: Diagnostic): Diagnostic[] {
  const { related = [], cause, code, file, line } = problem;
  const causes = cause ? [{ ...cause, message: `Cause of the ${code} at ${file}:${line}. ${cause.message}` }] : [];
  return [problem, ...[...related, ...causes].map((other) => ({ ...problem, ...other }))];
}

/** Replaces the markers of one `owner`, and leaves the others where edits have moved them. */
export function mark({ path, model }: Document, diagnostics: Diagnostic[], owner = 'assay'): void {
  const markers = diagnostics
    .flatMap(placesOf)
    .filter(({ file }) => file === path)
    .map((problem) => ({
      severity: isError(problem) ? MarkerSeverity.Error : MarkerSeverity.Warning,
      code: problem.code,
      message: problem.message,
      startLineNumber: problem.line,
      startColumn: problem.column,
      endLineNumber: problem.endLine,
      endColumn: problem.endColumn,
    }));
  editor.setModelMarkers(model, owner, markers);
}
