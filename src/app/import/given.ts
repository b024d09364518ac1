// Reads an array or an image from disk, and makes it an input of the chosen case.
import type { Outcome } from '../../base/outcome.ts';
import { isImagePath, normalPath, PROJECT_LIMITS } from '../../base/project.ts';
import { listed } from '../../base/suggest.ts';
import type { Given } from '../../inputs/attach.ts';
import type { CaseEdit } from '../../inputs/chosen.ts';
import { mebibytes } from '../../share/listing.ts';
import { imageEndingOf, MAX_IMAGE_PIXELS } from '../../tensor/image.ts';
import { additionMistake, namer, offerUndo } from '../files/actions.ts';
import { replaceProject } from '../session/files.ts';
import { usePage } from '../session/page.ts';
import { choose } from '../session/runs.ts';
import { core } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';
import type { Choice } from '../worker/outline.ts';

const MAX_IMAGE_BYTES = 64 * 2 ** 20;

/** An image that is scaled down gets no longer side. A CPU takes many seconds to blur a million pixels. */
export const scaledSide = (): number => (usePage.getState().adapter?.software === false ? 1024 : 256);

export const isImage = ({ name, type }: File): boolean => type.startsWith('image/') || isImagePath(name);

interface ReadFile {
  given: Given;
  /** It is an image that may be scaled down, or kept at its size. */
  isLarge: boolean;
}

/**
 * Resolves to why not, as the end of a sentence, where it cannot be read. An image stays the file that it is, unless it
 * is to be `scaled`, or is too large or of another format: the browser then makes a PNG of it.
 */
export async function readGiven(file: File, scaled = false): Promise<ReadFile | string> {
  const most = isImage(file) ? MAX_IMAGE_BYTES : PROJECT_LIMITS.totalBytes;
  if (file.size > most) return `it is over ${mebibytes(most)}`;
  const given = new Uint8Array(await file.arrayBuffer());
  if (!isImage(file)) return { given, isLarge: false };
  const bitmap = await createImageBitmap(file).catch(() => undefined);
  if (!bitmap)
    return given.length === 0 ? 'it is empty' : 'it is damaged, or in a format that this browser cannot read';
  const side = Math.max(bitmap.width, bitmap.height);
  const isAllowed = bitmap.width * bitmap.height <= MAX_IMAGE_PIXELS;
  const scale = scaled || !isAllowed ? Math.min(1, scaledSide() / side) : 1;
  const isKept = scale === 1 && imageEndingOf(given);
  const read = { given: isKept ? given : await pngOf(bitmap, scale), isLarge: side > scaledSide() && isAllowed };
  bitmap.close();
  return read;
}

async function pngOf(bitmap: ImageBitmap, scale: number): Promise<Uint8Array> {
  const width = Math.max(1, Math.round(bitmap.width * scale));
  const height = Math.max(1, Math.round(bitmap.height * scale));
  const context = new OffscreenCanvas(width, height).getContext('2d')!;
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, width, height);
  return new Uint8Array(await (await context.canvas.convertToBlob()).arrayBuffer());
}

/** The file's name without its ending, as a contract can write it without quotes. */
function stemOf({ name }: File): string {
  return normalPath(name)
    .replace(/\.\w+$/, '')
    .replace(/[^\p{L}\p{N}_-]+/gu, '_')
    .slice(0, 100);
}

/** Resolves to why not, if not. */
export function giveToInput(file: File, given: Given, index: number, input: string): Promise<string | undefined> {
  const name = (stemOf(file) || input) + (imageEndingOf(given) ?? '.npy');
  return addData(name, `\`${input}\` now comes`, (choice, path) => core().attachFile(choice, index, given, path));
}

/** The same for a .npz or .safetensors file. `picks` has a tensor's name for some operands. */
export function giveTensors(file: File, bytes: Uint8Array, picks: Record<string, string>): Promise<string | undefined> {
  const name = (stemOf(file) || 'tensors') + file.name.slice(file.name.lastIndexOf('.'));
  const lead = `The data of ${listed(Object.keys(picks))} now comes`;
  return addData(name, lead, (choice, path) => core().archiveCase(choice, bytes, path, picks));
}

/** One Undo takes back both the file and the contract's change. */
async function addData(
  name: string,
  lead: string,
  editFor: (choice: Choice, path: string) => Promise<Outcome<CaseEdit>>,
): Promise<string | undefined> {
  const { project, choice } = useSession.getState();
  const path = namer(project)(name);
  const edit = await editFor(choice, path);
  if (!edit.ok) return edit.diagnostics[0]!.message;
  if (useSession.getState().project !== project) return 'The project changed meanwhile. Try again.';
  const [[, data]] = edit.value.files as [[string, Uint8Array], [string, string]];
  const problem = additionMistake(project, new Map([[path, data]]));
  if (problem) return `It cannot be added: ${problem}.`;
  replaceProject(new Map([...project, ...edit.value.files]));
  const change = { before: project, after: useSession.getState().project };
  choose({ case: edit.value.case });

  const said = `${lead} from \`${path}\`, in the case \`${edit.value.case}\`.`;
  offerUndo('input', [said, ...edit.value.notes].join(' '), change, (undone) => {
    replaceProject(undone);
    choose({ case: choice.case });
  });
}
