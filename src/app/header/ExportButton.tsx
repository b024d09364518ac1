import { Download } from 'lucide-react';
import type { JSX } from 'react';
import { showDialog } from '../session/page.ts';

export function ExportButton(): JSX.Element {
  return (
    <button
      className="button"
      title="Export the kernel as WGSL, TypeScript and HTML"
      aria-haspopup="dialog"
      onClick={() => showDialog('export')}
    >
      <Download />
      <span className="wide-only">Export</span>
    </button>
  );
}
