// Tells the visitor about the files of a folder or a zip that were not opened.
import type { Diagnostic } from '../../base/diagnostic.ts';
import { quoted } from '../../share/listing.ts';
import { dismiss, notify } from '../session/page.ts';

const NAMED = 3;

/** A sentence about `paths`, or nothing where there are none. */
export function naming(lead: string, paths: string[]): string {
  const more = paths.length > NAMED ? ` and ${paths.length - NAMED} more` : '';
  return paths.length > 0 ? ` ${lead}: ${paths.slice(0, NAMED).map(quoted).join(', ')}${more}.` : '';
}

export function warnOfLeftOut(diagnostics: Diagnostic[]): void {
  if (diagnostics.length === 0) return dismiss('left out');
  const first = diagnostics.slice(0, NAMED).map(({ message }) => message);
  const more = diagnostics.length > NAMED ? ` Likewise ${diagnostics.length - NAMED} more.` : '';
  notify({ topic: 'left out', tone: 'error', text: first.join(' ') + more });
}
