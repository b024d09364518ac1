import { readExpr } from '../claims.ts';
import type { Field } from '../field.ts';
import type { Lesson, Measure, Variant } from '../kernel.ts';
import { read } from '../read.ts';
import { entryStepsOf, filesOf } from '../steps.ts';
import { checkNames } from './names.ts';
import { apart, fileRef, relativePath } from './parts.ts';
import { LESSON } from './schema.ts';

const MEASURES: Measure[] = ['bytes', 'thread_bytes', 'serial_reads'];

/** A mistake in it leaves the kernel running. */
export function readLesson(field: Field, variants: Variant[], scope: Set<string>): Lesson {
  const [lesson, diagnostics] = apart(field, (at): Omit<Lesson, 'span' | 'diagnostics'> => {
    const written = read(at, LESSON, 'assay');
    const id = at.at('id').text?.trim() ?? '';
    if (!written) return { id, edit: '', solution: null, hints: [], budget: [] };
    if (!id) at.at('id').error('binding', "A lesson needs an `id`, under which a student's progress is kept.");

    const edit = readEdit(at.at('edit'), variants) ?? '';
    const solution = (written.solution && fileRef(written.solution.trim(), 'wgsl', at.at('solution'))) || null;
    if (solution?.path === edit)
      at.at('solution').error('binding', 'The solution needs a file of its own, beside the one that is edited.');

    const budget = MEASURES.flatMap((measure) => {
      const bound = at.at('budget', measure);
      const most = bound.node && readExpr(bound);
      if (most) checkNames(most, scope, bound);
      return most ? { measure, most } : [];
    });
    return { id, edit, solution, hints: written.hints ?? [], budget };
  });
  return { ...lesson, span: field.keySpan, diagnostics };
}

function readEdit(at: Field, variants: Variant[]): string | undefined {
  const written = at.text?.trim();
  if (written === undefined) {
    const [first] = entryStepsOf(variants[0]?.steps ?? []);
    return first?.file.path ?? at.error('binding', 'Say under `edit` which WGSL file the student edits.');
  }
  const file = fileRef(written, 'wgsl', at);
  const used = new Set(variants.flatMap(filesOf).map(({ path }) => path));
  if (!file || used.has(file.path)) return file?.path;
  const known = [...used].map((path) => relativePath(at.span.file, path));
  return at.unknown('binding', `No variant of this section uses \`${written}\`.`, written, known);
}
