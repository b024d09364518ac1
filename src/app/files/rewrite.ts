import type { Span } from '../../base/diagnostic.ts';
import { showFile, showSpan } from '../session/files.ts';
import { writeFile } from './actions.ts';

/** Replaces files so that the editor can undo it, and shows the place that changed. */
export function rewrite(files: Iterable<[path: string, text: string]>, at: Span): void {
  for (const [path, text] of files) {
    // The editor keeps a history only for a file that it has shown.
    showFile(path);
    writeFile(path, text);
  }
  showSpan(at);
}
