import { counted } from '../../base/count.ts';
import type { Span } from '../../base/diagnostic.ts';
import type { Outcome } from '../../base/outcome.ts';
import { kindOf, pathMistake, PROJECT_LIMITS, type FileContent, type Project } from '../../base/project.ts';
import { listed } from '../../base/suggest.ts';
import { clashOf, listingMistake } from '../../share/listing.ts';
import { firstFile, replaceProject, showFile, showSpan } from '../session/files.ts';
import { notify, type Notice } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { revert, type ProjectChange } from '../workspace/revert.ts';

export function writeFile(path: string, content: FileContent): void {
  useSession.setState(({ project }) => ({ project: new Map(project).set(path, content) }));
}

/** Why a new text file, or the file `renamed`, cannot be called `path`. */
export function nameMistake(project: Project, path: string, renamed?: string): string | undefined {
  if (path === '') return 'Give the file a name.';
  const problem = pathMistake(path);
  if (problem) return `The name ${problem}.`;
  const others = [...project.keys()].filter((other) => other !== renamed);
  if (others.length >= PROJECT_LIMITS.files) return `A project holds at most ${PROJECT_LIMITS.files} files.`;
  // Names that differ only in case are one file once the project is unpacked on macOS or Windows.
  const twin = others.find((other) => other.toLowerCase() === path.toLowerCase());
  if (twin) return `There is already a file \`${twin}\`.`;
  const clash = clashOf([...others, path]);
  if (clash) return `${clash}.`;
  const holdsData = renamed !== undefined && kindOf(renamed) === 'data';
  if (holdsData === (kindOf(path) === 'data')) return undefined;
  return holdsData
    ? 'A data file must keep its ending.'
    : 'A file with this ending holds data, not text: add one from disk.';
}

export function addFile(path: string, content: FileContent): void {
  writeFile(path, content);
  showFile(path);
}

export function deleteFile(path: string): void {
  const before = useSession.getState().project;
  const after = new Map(before);
  after.delete(path);
  useSession.setState({ project: after, file: firstFile(after) });
  offerUndo(`file ${path}`, `Deleted \`${path}\`.`, { before, after }, (project) => showAgain(project, path));
}

/** Puts files in, shows the last, and keeps what they displace within reach. */
export function putFiles(files: Project): void {
  const { project, file } = useSession.getState();
  const displaced = [...files.keys()].filter((path) => project.has(path) && project.get(path) !== files.get(path));
  useSession.setState({ project: new Map([...project, ...files]), file: [...files.keys()].at(-1) ?? file });
  const [path] = displaced;
  if (path === undefined) return;
  const more = displaced.length > 1 ? ` and ${counted(displaced.length - 1, 'more file')}` : '';
  const only = (from: Project): Project => new Map(displaced.map((path) => [path, from.get(path)!]));
  const change = { before: only(project), after: only(files) };
  offerUndo(`file ${path}`, `Replaced \`${path}\`${more}.`, change, (undone) => showAgain(undone, displaced.at(-1)!));
}

function showAgain(project: Project, file: string): void {
  useSession.setState({ project, file });
}

/** Offers to take back `change` alone. Where that would cost an edit made since, it asks first. */
export function offerUndo(
  key: string,
  text: string,
  change: ProjectChange,
  apply: (project: Project) => void = replaceProject,
): void {
  const force = (): void => {
    const before = useSession.getState().project;
    const { project: after, conflicts } = revert(before, change);
    apply(after);
    if (conflicts.length > 0)
      offerUndo(key, `Your edits to ${listed(conflicts)} were taken back too.`, { before, after });
  };
  const run = (): void => {
    const { project, conflicts } = revert(useSession.getState().project, change);
    if (conflicts.length === 0) return apply(project);
    const why = `Nothing was undone, since that would also take back your later edits to ${listed(conflicts)}.`;
    offer(key, why, { label: 'Undo anyway', run: force });
  };
  offer(key, text, { label: 'Undo', run });
}

export function offer(key: string, text: string, action: Notice['action']): void {
  notify({ key, tone: 'info', text, action, lasts: 'project' });
}

/** `kernel-2.wgsl` for `kernel.wgsl`, where that is taken. Each name that it gives is taken from then on. */
export function namer(project: Project): (path: string) => string {
  const taken = new Set([...project.keys()].map((other) => other.toLowerCase()));
  return (path) => {
    let name = path;
    for (let count = 2; taken.has(name.toLowerCase()); count++)
      name = path.replace(/((\.fkc)?\.\w+)?$/i, `-${count}$&`);
    taken.add(name.toLowerCase());
    return name;
  };
}

/** Why the project could not take these files: a clause for a message. */
export function additionMistake(project: Project, files: Project): string | undefined {
  return listingMistake([...new Map([...project, ...files])].map(([path, { length }]) => ({ path, size: length })));
}

/** Replaces files so that the editor can undo it, and shows the place that changed. */
export function rewriteFiles(files: Iterable<[path: string, text: string]>, at: Span): void {
  for (const [path, text] of files) {
    // The editor keeps a history only for a file that it has shown.
    showFile(path);
    writeFile(path, text);
  }
  showSpan(at);
}

/** Writes a job's result into the contract, unless the text changes while the worker makes the edit. */
export async function writeResult<Edit extends { file: string; text: string; at: Span }>(
  edit: Promise<Outcome<Edit>>,
  say: (note: string) => void,
): Promise<Edit | void> {
  const { project } = useSession.getState();
  const outcome = await edit;
  if (useSession.getState().project !== project) return say('The text changed meanwhile, so nothing was written.');
  if (!outcome.ok) return say(`Nothing was written. ${outcome.diagnostics[0]!.message}`);
  rewriteFiles([[outcome.value.file, outcome.value.text]], outcome.value.at);
  return outcome.value;
}
