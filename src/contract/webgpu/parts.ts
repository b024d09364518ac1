// What cases and variants have in common: a mistake in one of them stops that one alone.
import type { Code } from '../../base/codes.ts';
import { isError, type Diagnostic } from '../../base/diagnostic.ts';
import { kindOf, resolvePath, type FileKind, type FileRef } from '../../base/project.ts';
import { commonEnds } from '../../base/text.ts';
import type { Field } from '../field.ts';
import type { Kernel, Script } from '../kernel.ts';
import type { Resolved } from '../section.ts';

/**
 * Runs `work` with its errors kept as `diagnostics`. Each becomes a result's finding, and so gets the code `binding`. An
 * unknown key keeps its own, by which `tune` knows that it is more than a candidate that lost.
 */
export function apart<T>(field: Field, work: (field: Field) => T): [value: T, diagnostics: Diagnostic[]] {
  const found: Diagnostic[] = [];
  const value = work(field.into(found));
  const reported = found.map((diagnostic): Diagnostic =>
    isError(diagnostic) && diagnostic.code !== 'UnknownKey' ? { ...diagnostic, code: 'binding' } : diagnostic,
  );
  field.report(reported);
  return [value, reported.filter(isError)];
}

/** A copy of a runnable section, with `changes` to its kernel and with these diagnostics. */
export function withKernel(
  { section, runnable }: Resolved,
  changes: Partial<Kernel>,
  diagnostics: Diagnostic[],
): Resolved {
  return { section, runnable: { ...runnable!, kernel: { ...runnable!.kernel, ...changes } }, diagnostics };
}

const ENDINGS: Record<FileKind, string> = {
  contract: '.fkc.md',
  wgsl: '.wgsl',
  reference: '.js',
  data: '.npy, .npz, .safetensors, .png or .jpg',
};

/** The file that `written` names, unless it lies outside the project or is of another kind. */
export function fileRef(written: string, kind: FileKind, field: Field, code: Code = 'binding'): FileRef | undefined {
  const { span } = field;
  const path = resolvePath(span.file, written);
  if (path === undefined)
    return field.error(
      code,
      `\`${written}\` leaves the project. A path is relative to its contract, and stays inside.`,
    );
  if (kindOf(path) !== kind) return field.error(code, `\`${written}\` must be the path of a ${ENDINGS[kind]} file.`);
  return { path, span };
}

/** How the file `from` writes the project path `path`. */
export function relativePath(from: string, path: string): string {
  const [folders, parts] = [from.split('/').slice(0, -1), path.split('/')];
  const [shared] = commonEnds(folders, parts);
  return '../'.repeat(folders.length - shared) + parts.slice(shared).join('/');
}

/** Splits `file::function`. */
export function splitEntry(written: string): [path: string, name: string | undefined] {
  const [path, ...rest] = written.split('::');
  return [path!.trim(), rest.join('::').trim() || undefined];
}

/** The function that `file.js` or `file.js::exportName` names. Null where nothing is written, and after a mistake. */
export function readScript(at: Field): Script | null {
  if (at.text === undefined) return null;
  const [path, exportName = 'default'] = splitEntry(at.text);
  const file = fileRef(path, 'reference', at, 'reference');
  return file ? { file, exportName } : null;
}
