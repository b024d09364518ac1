// The code that reads and writes zips is loaded only when one is wanted.
import { causeOf, notify } from '../session/page.ts';

/** Saves the open project as a zip. */
export async function downloadZip(): Promise<void> {
  try {
    (await import('./zip-files.ts')).saveOpenProject();
  } catch (thrown) {
    notify({ topic: 'zip', tone: 'error', text: `The zip could not be made (${causeOf(thrown)}).` });
  }
}

/** Opens a zip as a project of its own, or says why not. */
export async function openZip(file: File): Promise<void> {
  try {
    await (await import('./zip-files.ts')).openFile(file);
  } catch (thrown) {
    notify({ topic: 'zip', tone: 'error', text: `\`${file.name}\` was not opened: ${causeOf(thrown)}.` });
  }
}
