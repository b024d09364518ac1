// Files from disk that join the open project. They go in as one edit, however many they are.
import { contentOf, type FileContent } from '../../base/project.ts';
import { limitProblem, listingProblem, spelledTwice, type Entry } from '../../share/listing.ts';
import { causeOf, notify } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { additionProblem, namer, putFiles } from './actions.ts';

/** A file from disk, with the folders that it came in. */
export interface Arrival {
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

const entryOf = ({ path, file }: Arrival): Entry => ({ path, size: file.size });

/** Resolves to why none could be added, if so. */
async function add(arrivals: Arrival[], clash: Clash, refused: string[]): Promise<string | undefined> {
  const tooMuch = limitProblem(arrivals.map(entryOf));
  if (tooMuch) return tooMuch;
  const twice = arrivals.find(({ path }, i) => arrivals.findIndex((other) => other.path === path) < i);
  if (twice && clash === 'replace') return spelledTwice(twice.path);
  const read: [string, FileContent][] = [];
  for (const { path, file } of arrivals) {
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
  const problem = additionProblem(project, files);
  if (problem) return problem;
  putFiles(files);
  if (renamed.length > 0) notify({ topic: 'renamed', tone: 'info', text: firstFew(renamed, 'Likewise') });
}

export async function addFromDisk(arrivals: Arrival[], clash: Clash): Promise<void> {
  const refused: string[] = [];
  const sound = arrivals.filter((one) => {
    const problem = listingProblem([entryOf(one)]);
    if (problem) refused.push(`\`${one.path}\` was not added: ${problem}.`);
    return !problem;
  });
  const problem = await add(sound, clash, refused);
  if (problem) refused.unshift(`Nothing was added, since the project could not hold it all: ${problem}.`);
  if (refused.length > 0) notify({ topic: 'disk', tone: 'error', text: firstFew(refused, 'Nor were') });
}
