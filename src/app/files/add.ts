// Files from disk that join the open project. They go in as one edit, however many they are.
import type { Diagnostic } from '../../base/diagnostic.ts';
import { contentOf, type FileContent } from '../../base/project.ts';
import { limitMistake, listingMistake, quoted, spelledTwice, type ListedFile } from '../../share/listing.ts';
import { causeOf, dismiss, notify } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { additionMistake, namer, putFiles } from './actions.ts';

/** A file from disk, with the folders that it came in. */
export interface Incoming {
  path: string;
  file: File;
}

/** What to do where the project has another file of the same name. */
export type Clash = 'replace' | 'keep both';

const NAMED = 3;

function firstFew(sentences: string[], lead: string): string {
  const more = sentences.length > NAMED ? ` ${lead} ${sentences.length - NAMED} more.` : '';
  return sentences.slice(0, NAMED).join(' ') + more;
}

const entryOf = ({ path, file }: Incoming): ListedFile => ({ path, size: file.size });

/** Resolves to why none could be added, if so. */
async function add(incoming: Incoming[], clash: Clash, refused: string[]): Promise<string | undefined> {
  const tooMuch = limitMistake(incoming.map(entryOf));
  if (tooMuch) return tooMuch;
  const twice = incoming.find(({ path }, i) => incoming.findIndex((other) => other.path === path) < i);
  if (twice && clash === 'replace') return spelledTwice(twice.path);
  const read: [string, FileContent][] = [];
  for (const { path, file } of incoming) {
    try {
      read.push([path, contentOf(path, new Uint8Array(await file.arrayBuffer()))]);
    } catch (thrown) {
      refused.push(`\`${path}\` could not be read (${causeOf(thrown)}).`);
    }
  }

  // From here on nothing waits, so no keystroke comes between.
  const { project } = useSession.getState();
  const freeName = namer(project);
  const renamed: string[] = [];
  const files = new Map<string, FileContent>();
  for (const [path, content] of read) {
    const name = clash === 'replace' || project.get(path) === content ? path : freeName(path);
    if (name !== path) renamed.push(`\`${path}\` is kept, and the dropped one is \`${name}\`.`);
    files.set(name, content);
  }
  if (files.size === 0) return;
  const problem = additionMistake(project, files);
  if (problem) return problem;
  putFiles(files);
  if (renamed.length > 0)
    notify({ key: 'renamed', tone: 'info', text: firstFew(renamed, 'Likewise'), lasts: 'project' });
}

export async function addFromDisk(incoming: Incoming[], clash: Clash): Promise<void> {
  const refused: string[] = [];
  const sound = incoming.filter((one) => {
    const problem = listingMistake([entryOf(one)]);
    if (problem) refused.push(`\`${one.path}\` was not added: ${problem}.`);
    return !problem;
  });
  const problem = await add(sound, clash, refused);
  if (problem) refused.unshift(`Nothing was added, since the project could not hold it all: ${problem}.`);
  if (refused.length > 0) notify({ key: 'disk', tone: 'error', text: firstFew(refused, 'Nor were') });
}

// Tells the visitor about the files of a folder or a zip that were not opened.

/** A sentence about `paths`, or nothing where there are none. */
export function naming(lead: string, paths: string[]): string {
  const more = paths.length > NAMED ? ` and ${paths.length - NAMED} more` : '';
  return paths.length > 0 ? ` ${lead}: ${paths.slice(0, NAMED).map(quoted).join(', ')}${more}.` : '';
}

export function warnOfLeftOut(diagnostics: Diagnostic[]): void {
  if (diagnostics.length === 0) return dismiss('left out');
  const messages = diagnostics.map(({ message }) => message);
  notify({ key: 'left out', tone: 'error', text: firstFew(messages, 'Likewise') });
}
