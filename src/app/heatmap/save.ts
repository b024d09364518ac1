import { saveFile } from '../ui/save.ts';

export function saveNpy(stem: string, bytes: Uint8Array<ArrayBuffer>): void {
  saveFile(`${stem}.npy`, new Blob([bytes]));
}
