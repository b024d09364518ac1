// Hands the visitor a file, or text on the clipboard.

export function saveFile(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  // The browser reads it after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Resolves to whether the clipboard took the text. It may refuse, and pages served over plain HTTP have none. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

export function saveNpy(stem: string, bytes: Uint8Array<ArrayBuffer>): void {
  saveFile(`${stem}.npy`, new Blob([bytes]));
}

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
