import { saveFile } from '../ui/save.ts';

/** `parts` make up the file's name. */
export function download(parts: string[], ending: 'csv' | 'json' | 'svg', text: string): void {
  const type = { csv: 'text/csv', json: 'application/json', svg: 'image/svg+xml' }[ending];
  // Without the mark, Excel reads a CSV in the system's old encoding.
  const blob = new Blob([ending === 'csv' ? '\uFEFF' : '', text], { type });
  const name = parts
    .join('-')
    .replace(/[^\p{L}\p{N}_]+/gu, '-')
    .slice(0, 120);
  saveFile(`${name}.${ending}`, blob);
}
