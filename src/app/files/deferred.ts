// Takes hold of files that are dropped, picked or asked for. The code that reads and writes them loads only then.
import { causeOf, notify } from '../session/page.ts';

async function withReceiver(work: (receiver: typeof import('./receive.ts')) => Promise<void>): Promise<void> {
  try {
    await work(await import('./receive.ts'));
  } catch (thrown) {
    notify({ key: 'disk', tone: 'error', text: `The files could not be read (${causeOf(thrown)}).` });
  }
}

export function receivePicked(files: File[]): void {
  const incoming = files.map((file) => ({ path: file.webkitRelativePath || file.name, open: async () => file }));
  void withReceiver(({ receive }) => receive(incoming, 'replace'));
}

export async function receiveDropped({ items }: DataTransfer): Promise<void> {
  // The items are emptied as soon as the event has been handled.
  const dropped = [...items].flatMap((item) => {
    const entry = item.webkitGetAsEntry();
    return (entry?.isDirectory ? entry : item.getAsFile()) ?? [];
  });
  await withReceiver(async ({ receive, unfold }) => receive(await unfold(dropped), 'keep both'));
}

/** Saves the open project as a zip. */
export async function downloadZip(): Promise<void> {
  try {
    (await import('./zip-files.ts')).saveOpenProject();
  } catch (thrown) {
    notify({ key: 'zip', tone: 'error', text: `The zip could not be made (${causeOf(thrown)}).` });
  }
}

/** Opens a zip as a project of its own, or says why not. */
export async function openZip(file: File): Promise<void> {
  try {
    await (await import('./zip-files.ts')).openFile(file);
  } catch (thrown) {
    notify({ key: 'zip', tone: 'error', text: `\`${file.name}\` was not opened: ${causeOf(thrown)}.` });
  }
}
