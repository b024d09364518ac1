export function saveNpy(stem: string, bytes: Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement('a'), { href, download: `${stem}.npy` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
