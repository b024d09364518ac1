// What is said of a project's JavaScript, and where.
import { startOf, type Span } from '../base/diagnostic.ts';
import { fail } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Script } from '../contract/kernel.ts';
import type { ReferenceReply } from './reference.ts';

type Failed = Extract<ReferenceReply, { ok: false }>;

/** Where the function is exported. */
export function placeOfScript(project: Project, { file, exportName }: Script): Span {
  const lines = String(project.get(file.path)).split(/\r\n?|\n/);
  const index = lines.findIndex((text) => /\bexport\b/.test(text) && text.split(/[^\w$]+/).includes(exportName));
  const line = Math.max(0, index) + 1;
  return { ...startOf(file.path), line, endLine: line, endColumn: lines[line - 1]!.length + 1 };
}

export function placeOfFailure({ file }: Script, { line = 1, column = 1 }: Failed): Span {
  return { ...startOf(file.path), line, column, endLine: line, endColumn: column + 1 };
}

/** A sandbox calls whatever it runs the reference. `key` is the contract's, where that is another. */
export function failScript(script: Script, reply: Failed, key?: 'generate' | 'verify'): never {
  const message = key ? reply.message.replace(/^(The|A) reference/, `$1 \`${key}\` function`) : reply.message;
  return fail('reference', message, placeOfFailure(script, reply));
}
