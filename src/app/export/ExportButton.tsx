import { Download } from 'lucide-react';
import { useRef, useState, type JSX } from 'react';
import { causeOf, notify } from '../notices/store.ts';

type Loaded = typeof import('./ExportDialog.tsx');

export function ExportButton(): JSX.Element {
  const [loaded, setLoaded] = useState<Loaded | null>(null);
  const button = useRef<HTMLButtonElement>(null);
  const open = (): void => {
    import('./ExportDialog.tsx').then(
      ({ ExportDialog }) => setLoaded({ ExportDialog }),
      (thrown: unknown) =>
        notify({ topic: 'export', tone: 'error', text: `Export did not load (${causeOf(thrown)}). Reload the page.` }),
    );
  };
  return (
    <>
      <button
        ref={button}
        className="button"
        title="Export the kernel as WGSL, TypeScript and HTML"
        aria-haspopup="dialog"
        onClick={open}
      >
        <Download />
        <span className="wide-only">Export</span>
      </button>
      {loaded && <loaded.ExportDialog opener={button} onClose={() => setLoaded(null)} />}
    </>
  );
}
