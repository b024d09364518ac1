// Takes hold of what is dropped or picked. The code that reads it is loaded only then.
import { causeOf, notify } from '../session/page.ts';

function report(thrown: unknown): void {
  notify({ topic: 'disk', tone: 'error', text: `The files could not be read (${causeOf(thrown)}).` });
}

export async function receivePicked(files: File[]): Promise<void> {
  const arrivals = files.map((file) => ({ path: file.webkitRelativePath || file.name, open: async () => file }));
  try {
    const { receive } = await import('./receive.ts');
    await receive(arrivals, 'replace');
  } catch (thrown) {
    report(thrown);
  }
}

export async function receiveDropped({ items }: DataTransfer): Promise<void> {
  // The items are emptied as soon as the event has been handled.
  const dropped = [...items].flatMap((item) => {
    const entry = item.webkitGetAsEntry();
    return (entry?.isDirectory ? entry : item.getAsFile()) ?? [];
  });
  try {
    const { receive, unfold } = await import('./receive.ts');
    await receive(await unfold(dropped), 'keep both');
  } catch (thrown) {
    report(thrown);
  }
}
