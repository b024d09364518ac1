// A project as a zip file. A zip is untrusted input: no file is inflated before its name and size are checked.
// zip.js reads it, since fflate's `unzipSync` checks no CRC and goes on inflating past a file's declared size.
import {
  ERR_BAD_FORMAT,
  ERR_EOCDR_NOT_FOUND,
  Uint8ArrayReader,
  ZipReader,
  type FileEntry,
} from '@zip.js/zip.js/lib/zip-core-custom.js';
import { zipSync, type Zippable } from 'fflate';
import { formatNumber } from '../base/count.ts';
import { isError, type Diagnostic } from '../base/diagnostic.ts';
import { groupBy } from '../base/maps.ts';
import {
  contentOf,
  isPassedOver,
  kindOf,
  pathMistake,
  withNormalPaths,
  type FileContent,
  type FolderProject,
  type Project,
} from '../base/project.ts';
import { commonEnds } from '../base/text.ts';
import { soundExtras } from './extras.ts';
import { limitMistake, listingMistake, mebibytes, quoted, spelledTwice, type ListedFile } from './listing.ts';

export type Unzipped =
  | { ok: true; project: Project; name?: string; leftOut: string[]; diagnostics: Diagnostic[] }
  | { ok: false; problem: string };

/** Its message is a clause about the zip. */
class BadZip extends Error {}

interface Member extends ListedFile {
  stored: FileEntry;
}

const MAX_MEMBERS = 100_000;
const STORED = 0;
const DEFLATED = 8;
/** Bytes written between pauses, in which the page can draw. */
const BURST = 2 ** 22;
/** Twice a project's limit, since a zip may hold other things too. */
const MAX_ZIP_BYTES = 1536 * 2 ** 20;
/** Large arrays of floats hardly shrink, and trying would take seconds. */
const MAX_DEFLATED_DATA = 2 ** 20;

/** What archivers, systems and tools leave in a folder. Nobody needs to hear that it was passed over. */
const LITTER = /(^|\/)(__MACOSX\/|(Thumbs\.db|desktop\.ini)$)/i;

/** The comment on a file of no kind that is a project's all the same, where any other zip's would be left out. */
const MARK = 'Assay project file';

/** Starts the comment that holds the project's name. A file for it would show when the zip is unpacked. */
const NAMED = 'Assay project name: ';

/** The files go in one folder, so that they do not scatter when unpacked. */
export function encodeZip(project: Project, folder: string, name?: string): Uint8Array<ArrayBuffer> {
  const bearer = name && [...project.keys()].find((path) => kindOf(path));
  const files: Zippable = {};
  for (const [path, content] of project) {
    const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
    const level = bytes === content && bytes.length > MAX_DEFLATED_DATA ? 0 : 6;
    const comment = path === bearer ? NAMED + name : kindOf(path) ? undefined : MARK;
    files[`${folder}/${path}`] = [bytes, { level, comment }];
  }
  return zipSync(files) as Uint8Array<ArrayBuffer>;
}

/** Why a zip of this size is not worth reading: a clause for a message. */
export function zipSizeMistake(size: number): string | undefined {
  return size > MAX_ZIP_BYTES ? `it is ${mebibytes(size)}, and a zip may be ${mebibytes(MAX_ZIP_BYTES)}` : undefined;
}

async function readDirectory(zip: Uint8Array): Promise<Member[]> {
  const reader = new ZipReader(new Uint8ArrayReader(zip), {
    // `tidy` checks the names. They are UTF-8 whatever the flag says, since macOS leaves it out.
    strictness: 'tolerant',
    filenameEncoding: 'utf-8',
    checkCrc32: true,
    useWebWorkers: false,
  });
  const members: Member[] = [];
  try {
    for await (const stored of reader.getEntriesGenerator()) {
      const count = members.push({ path: stored.filename, size: stored.uncompressedSize, stored: stored as FileEntry });
      if (count > MAX_MEMBERS) break;
    }
  } catch (thrown) {
    const endless = [ERR_EOCDR_NOT_FOUND, ERR_BAD_FORMAT].includes((thrown as Error).message);
    throw new BadZip(endless ? 'it is not a zip file, or it is cut off' : 'it is damaged');
  }
  if (members.length > MAX_MEMBERS) throw new BadZip(`it has more than ${formatNumber(MAX_MEMBERS)} entries`);
  // Members that share their bytes could make a small file a long job.
  if (members.reduce((sum, { stored }) => sum + stored.compressedSize, 0) > zip.length)
    throw new BadZip('it is damaged');
  return members;
}

/** Exactly as many bytes as the member declared. */
async function extract({ path, size, stored }: Member): Promise<Uint8Array> {
  if (stored.encrypted) throw new BadZip(`${quoted(path)} has a password. Zip it again without one`);
  if (stored.compressionMethod !== STORED && stored.compressionMethod !== DEFLATED) {
    throw new BadZip(`${quoted(path)} is compressed by another method than Deflate. Unpack it, and open the folder`);
  }
  const bytes = new Uint8Array(size);
  let filled = 0;
  const write = async (part: Uint8Array): Promise<void> => {
    // Throws past the declared size, which stops the inflating.
    bytes.set(part, filled);
    filled += part.length;
    if (filled % BURST < part.length) await new Promise((resume) => setTimeout(resume));
  };
  const whole = await stored.getData(new WritableStream({ write })).then(
    () => filled === size,
    () => false,
  );
  if (!whole) throw new BadZip(`${quoted(path)} is damaged: it is not what the zip says it is`);
  return bytes;
}

/** With `/` between folders, and no `./`. A folder's own entry gives nothing. */
function tidy(member: Member): Member[] {
  const parts = member.path.split(/[\\/]/);
  if (parts.at(-1) === '') return [];
  if (parts[0] === '' || /^[a-z]:$/i.test(parts[0]!) || parts.includes('..')) {
    throw new BadZip(`the path ${quoted(member.path)} leaves the project`);
  }
  return [{ ...member, path: parts.filter((part) => part !== '' && part !== '.').join('/') }];
}

/** The folders that all these paths are in, with the last `/`. */
function sharedFolder(paths: string[]): string {
  const first = paths[0] ?? '';
  const length = paths.reduce((most, path) => commonEnds(first, path, most)[0], first.length);
  return first.slice(0, first.slice(0, length).lastIndexOf('/') + 1);
}

/** Names are read as UTF-8. One from an older archiver keeps its file, with a mark for each letter that was lost. */
export function isMisspelt(path: string): boolean {
  return path.includes('\ufffd');
}

/** Gives a function that inflates members, each once, unless they are too much with those before them. */
function inflater(): (members: Member[]) => Promise<Project> {
  const inflated = new Map<FileEntry, { member: Member; content: FileContent }>();
  return async (members) => {
    const earlier = [...inflated.values()].map(({ member }) => member);
    const problem =
      listingMistake(members) ?? limitMistake([...earlier, ...members.filter(({ stored }) => !inflated.has(stored))]);
    const hint = members.some(({ path }) => isMisspelt(path))
      ? '. Some of its names are not UTF-8: zip it again with plain ones'
      : '';
    if (problem) throw new BadZip(problem + hint);
    for (const member of members.filter(({ stored }) => !inflated.has(stored)))
      inflated.set(member.stored, { member, content: contentOf(member.path, await extract(member)) });
    return new Map(members.map(({ path, stored }) => [path, inflated.get(stored)!.content]));
  };
}

function nameIn(members: Member[]): string | undefined {
  const comment = members.find(({ stored }) => stored.comment.startsWith(NAMED))?.stored.comment;
  return soundExtras({ name: comment?.slice(NAMED.length) }).name;
}

const isReadable = ({ path, stored }: Member): boolean => !stored.symlink && !pathMistake(path);

/** The members in the folder `top`, by their paths from there. */
function inside(top: string, members: Member[]): Member[] {
  return members.flatMap((member) =>
    member.path.startsWith(top) ? { ...member, path: member.path.slice(top.length) } : [],
  );
}

/**
 * A zip of nothing but project files, as `encodeZip` makes, opens whole. Any other that has a contract is a zipped
 * folder, and gives that folder's project, which the caller picks since that takes reading contracts. `problem` is a
 * clause for a message.
 */
export async function decodeZip(
  zip: Uint8Array,
  folderProject: (listing: string[], read: (paths: string[]) => Promise<Project>) => Promise<FolderProject>,
): Promise<Unzipped> {
  try {
    const members = await readDirectory(zip);
    const files = members.flatMap(tidy).filter(({ path }) => !LITTER.test(path) && !path.split('/').some(isPassedOver));
    const isKnown = ({ path, stored }: Member): boolean =>
      !stored.symlink && (!!kindOf(path) || stored.comment === MARK);
    const known = files.filter(isKnown);
    const isWhole = known.length === members.length || !known.some(({ path }) => kindOf(path) === 'contract');
    const inflate = inflater();
    const projectIn = (top: string): Promise<FolderProject> => {
      const listed = inside(top, files).filter(isReadable);
      const byPath = groupBy(listed, ({ path }) => path);
      return folderProject([...byPath.keys()], async (paths) =>
        inflate(isWhole ? [] : paths.flatMap((path) => byPath.get(path)!)),
      );
    };
    // An include may lie outside the folder that holds all the other files.
    const named = isWhole ? [] : (await projectIn('')).paths;
    const top = sharedFolder([...known.map(({ path }) => path), ...named]);
    const { paths, diagnostics } = await projectIn(top);
    const clash = diagnostics.find(isError);
    if (clash) return { ok: false, problem: spelledTwice(clash.file) };

    const wanted = new Set(paths);
    // A misspelt file may be one that a contract names.
    const isTaken = (member: Member): boolean =>
      wanted.has(member.path) || (isKnown(member) && (isWhole || isMisspelt(member.path)));
    const taken = inside(top, files).filter(isReadable).filter(isTaken);
    if (taken.length === 0) return { ok: false, problem: 'it holds no contract, shader, reference or data file' };
    const stored = new Set(taken.map((member) => member.stored));
    const leftOut = files
      .filter((file) => !stored.has(file.stored))
      .map(({ path }) => (path.startsWith(top) ? path.slice(top.length) : path));
    return { ok: true, project: withNormalPaths(await inflate(taken)), name: nameIn(taken), leftOut, diagnostics };
  } catch (thrown) {
    if (thrown instanceof BadZip) return { ok: false, problem: thrown.message };
    throw thrown;
  }
}
