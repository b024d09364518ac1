// Reads an array or an image from disk, and makes it an input of the chosen case.
import { normalPath, PROJECT_LIMITS } from '../../base/project.ts';
import type { Given } from '../../inputs/attach.ts';
import { mebibytes } from '../../share/listing.ts';
import { additionMistake, namer, offerUndo } from '../files/actions.ts';
import { replaceProject } from '../session/files.ts';
import { choose } from '../session/runs.ts';
import { core } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';

/** An image with a longer side is scaled down to it. */
export const MAX_SIDE = 1024;
const MAX_IMAGE_BYTES = 32 * 2 ** 20;

export const isImage = ({ name, type }: File): boolean =>
  type.startsWith('image/') || /\.(png|jpe?g|gif|webp|avif|bmp)$/i.test(name);

/** Resolves to why not, as the end of a sentence, where it cannot be read. */
export async function readGiven(file: File): Promise<Given | string> {
  const most = isImage(file) ? MAX_IMAGE_BYTES : PROJECT_LIMITS.totalBytes;
  if (file.size > most) return `it is over ${mebibytes(most)}`;
  if (!isImage(file)) return new Uint8Array(await file.arrayBuffer());
  const bitmap = await createImageBitmap(file).catch(() => undefined);
  if (!bitmap) return 'this browser cannot read it as an image';
  const scale = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
  const width = Math.max(1, Math.round(bitmap.width * scale));
  const height = Math.max(1, Math.round(bitmap.height * scale));
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return { width, height, rgba: context.getImageData(0, 0, width, height).data };
}

/** Resolves to why not, if not. One Undo takes back both the file and the contract's change. */
export async function giveToInput(file: File, given: Given, index: number, input: string): Promise<string | undefined> {
  const { project, choice } = useSession.getState();
  const stem = normalPath(file.name)
    .replace(/\.\w+$/, '')
    .replace(/[^\p{L}\p{N}_-]+/gu, '_')
    .slice(0, 100);
  const path = namer(project)(`${stem || input}.npy`);
  const edit = await core().attachFile(choice, index, given, path);
  if (!edit.ok) return edit.diagnostics[0]!.message;
  if (useSession.getState().project !== project) return 'The project changed meanwhile. Try again.';
  const [[, data]] = edit.value.files as [[string, Uint8Array], [string, string]];
  const problem = additionMistake(project, new Map([[path, data]]));
  if (problem) return `It cannot be added: ${problem}.`;
  replaceProject(new Map([...project, ...edit.value.files]));
  const change = { before: project, after: useSession.getState().project };
  choose({ case: edit.value.case });

  const said = `\`${input}\` now comes from \`${path}\`, in the case \`${edit.value.case}\`.`;
  offerUndo('input', [said, ...edit.value.notes].join(' '), change, (undone) => {
    replaceProject(undone);
    choose({ case: choice.case });
  });
}
