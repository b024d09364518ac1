import { editor, languages, Range, type IDisposable, type IPosition } from 'monaco-editor/editor.js';
import { showSpan } from '../../session/files.ts';
import { useSession } from '../../session/store.ts';
import type { Documents } from '../documents.ts';
import { ask, chosen } from './client.ts';
import { helpOf, suggestionOf, symbolOf, toMonacoRange } from './convert.ts';
import type { Question } from './worker.ts';

/** Besides a word's first letter, the text before the cursor that opens the list unasked, and its last characters. */
const TRIGGERS = {
  fkc: { characters: [' ', '(', '[', ':', '.'], after: /(: |\w\(|\[|::|\.)$/ },
  wgsl: { characters: ['.', '@', '(', '<', '#', '"', ':'], after: /(\.|@|#|include\s*"|::|@builtin\(|\bvar<)$/ },
  javascript: { characters: ['.'], after: /\.$/ },
};

function provideFor(language: keyof typeof TRIGGERS, documents: Documents): IDisposable[] {
  const listed = language === 'fkc' ? 'text' : language;

  /** Nothing is asked about a model that is no file, such as the lowered WGSL. */
  function about<T>(
    model: editor.ITextModel,
    at: IPosition,
    answer: (question: Question) => Promise<T>,
  ): Promise<T> | undefined {
    const file = documents.withUri(model.uri)?.path;
    return file === undefined ? undefined : answer({ file, line: at.lineNumber, column: at.column, chosen: chosen() });
  }

  return [
    languages.registerCompletionItemProvider(language, {
      triggerCharacters: TRIGGERS[language].characters,
      async provideCompletionItems(model, position, { triggerCharacter }) {
        const head = model.getLineContent(position.lineNumber).slice(0, position.column - 1);
        if (triggerCharacter && !TRIGGERS[language].after.test(head.slice(-20))) return undefined;
        const found = await about(model, position, (question) => ask((service) => service.complete(question)));
        if (!found) return undefined;
        const replace = toMonacoRange(found.span);
        // What follows the cursor stays: it is often another word, which this one is being typed in front of.
        const range = { replace, insert: { ...replace, endColumn: position.column } };
        return { suggestions: found.entries.map((entry, rank) => suggestionOf(entry, rank, range, listed)) };
      },
    }),

    languages.registerHoverProvider(language, {
      async provideHover(model, position) {
        const found = await about(model, position, (question) => ask((service) => service.explain(question)));
        return found && { range: toMonacoRange(found.span), contents: helpOf(found.entry, listed) };
      },
    }),

    languages.registerDefinitionProvider(language, {
      async provideDefinition(model, position) {
        const found = await about(model, position, (question) => ask((service) => service.explain(question)));
        const target = found?.entry.definition;
        const text = target && useSession.getState().project.get(target.file);
        if (!target || typeof text !== 'string') return undefined;
        // Monaco previews the target, so it needs a model even before its tab is first shown.
        const { uri } = documents.open(target.file, text).model;
        return [{ uri, range: toMonacoRange(target), originSelectionRange: toMonacoRange(found.span) }];
      },
    }),

    languages.registerCodeActionProvider(
      language,
      {
        async provideCodeActions(model, range) {
          // This is called at every move of the cursor.
          const at = range.getStartPosition();
          const markers = editor.getModelMarkers({ resource: model.uri });
          if (!markers.some(({ startLineNumber }) => startLineNumber === at.lineNumber)) return undefined;
          const versionId = model.getVersionId();
          const diagnostics = await about(model, at, (question) => ask((service) => service.fixable(question)));
          const fixes = new Map(diagnostics?.map(({ fix }) => [fix!.title, fix!.edits]));
          const actions = [...fixes].map(([title, edits]): languages.CodeAction => ({
            title,
            kind: 'quickfix',
            isPreferred: true,
            edit: {
              edits: edits.map(({ span, text }) => ({
                resource: model.uri,
                versionId,
                textEdit: { range: toMonacoRange(span), text },
              })),
            },
          }));
          return { actions, dispose: () => undefined };
        },
      },
      { providedCodeActionKinds: ['quickfix'] },
    ),

    languages.registerDocumentSymbolProvider(language, {
      async provideDocumentSymbols(model) {
        const file = documents.withUri(model.uri)?.path;
        return file === undefined ? [] : (await ask((service) => service.outline(file)))?.map(symbolOf);
      },
    }),
  ];
}

/** Gives the project's files completion, hover, definitions, quick fixes and an outline. Returns its undoing. */
export function provideAssistance(documents: Documents): () => void {
  const opener = editor.registerEditorOpener({
    openCodeEditor(_, uri, place) {
      const file = documents.withUri(uri)?.path;
      if (file === undefined || !place) return false;
      const { lineNumber: line, column } = Range.isIRange(place) ? Range.getStartPosition(place) : place;
      showSpan({ file, line, column, endLine: line, endColumn: column });
      return true;
    },
  });
  const providers = (['fkc', 'wgsl', 'javascript'] as const).flatMap((language) => provideFor(language, documents));
  return () => [opener, ...providers].forEach((one) => one.dispose());
}
