// From a shader's files to plain WGSL, as tokens, text or a tree.
import { isError, startOf } from '../../base/diagnostic.ts';
import { capture, type Outcome } from '../../base/outcome.ts';
import { type FileRef, type Project } from '../../base/project.ts';
import type { Module } from '../syntax/ast.ts';
import { parsePartial } from '../syntax/parser.ts';
import { isWesl } from './includes.ts';
import { Notes } from './notes.ts';
import { textOf, wgslTokens } from './output.ts';
import { Preprocessor } from './preprocessor.ts';
import type { PpToken } from './scanner.ts';
import type { Settings } from './settings.ts';
import { weslLinker } from './wesl/load.ts';

export interface Preprocessed {
  /** With errors it is incomplete, but has what was met before them. */
  notes: Notes;
  /** For each of the files, with all that it includes. */
  tokens: PpToken[][];
}

/** Never fails. The files come one after another, so that each has the macros of those before it. WESL needs `loadWesl`. */
export function preprocess(project: Project, files: FileRef[], settings: Settings): Preprocessed {
  const notes = new Notes();
  const tokens = capture(() => {
    const preprocessor = new Preprocessor(project, settings, notes);
    return files.map((file) =>
      isWesl(file.path) ? weslLinker(file.span)(project, file, settings, notes) : preprocessor.run(file),
    );
  });
  if (!tokens.ok) notes.diagnostics.push(...tokens.diagnostics);
  return { notes, tokens: tokens.ok ? tokens.value : [] };
}

/** The preprocessed text, as plain WGSL. */
export function preprocessedText({ tokens }: Preprocessed): string {
  return textOf(tokens.flat());
}

/** A tree for each file, with every node at its place in the user's files. */
export function parsePreprocessed({ notes, tokens }: Preprocessed, files: FileRef[]): Outcome<Module[]> {
  if (notes.diagnostics.some(isError)) return { ok: false, diagnostics: notes.diagnostics.filter(isError) };
  let count = 0;
  const parsed = files.map(({ path }, i) => {
    const lexed = wgslTokens(tokens[i]!, count, tokens[i]!.at(-1)?.span ?? startOf(path));
    count += lexed.length;
    return parsePartial(lexed, path);
  });
  const diagnostics = parsed.flatMap((one) => one.diagnostics);
  return diagnostics.length > 0 ? { ok: false, diagnostics } : { ok: true, value: parsed.map(({ module }) => module) };
}
