// Takes hold of what is dropped or picked. The code that reads it is loaded only then.
import { causeOf, notify } from '../notices/store.ts';

function load(use: (module: typeof import('./receive.ts')) => Promise<void>): void {
  import('./receive.ts')
    .then(use)
    .catch((thrown) =>
      notify({ topic: 'disk', tone: 'error', text: `The files could not be read (${causeOf(thrown)}).` }),
    );
}

export function receivePicked(files: File[]): void {
  const arrivals = files.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  load(({ receive }) => receive(arrivals, 'replace'));
}

export function receiveDropped({ items }: DataTransfer): void {
  // The items are emptied as soon as the event has been handled.
  const dropped = [...items].flatMap((item) => {
    const entry = item.webkitGetAsEntry();
    return (entry?.isDirectory ? entry : item.getAsFile()) ?? [];
  });
  load(async ({ receive, unfold }) => receive(await unfold(dropped), 'keep both'));
}
