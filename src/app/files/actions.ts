import { contentOf, kindOf, pathProblem, PROJECT_LIMITS, type FileContent, type Project } from '../../base/project.ts';
import { clashOf } from '../../share/listing.ts';
import { causeOf, dismiss, notify, type Notice } from '../notices/store.ts';
import { firstFile, showFile, useWorkspace } from '../workspace/store.ts';

export function writeFile(path: string, content: FileContent): void {
  useWorkspace.setState(({ project }) => ({ project: new Map(project).set(path, content) }));
}

/** Why a new text file, or the file `renamed`, cannot be called `path`. */
export function nameProblem(project: Project, path: string, renamed?: string): string | undefined {
  if (path === '') return 'Give the file a name.';
  const problem = pathProblem(path);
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
  return holdsData ? 'A data file must end in .npy.' : 'A .npy file holds data, not text: add one from disk.';
}

export function addFile(path: string, content: FileContent): void {
  writeFile(path, content);
  showFile(path);
}

export function renameFile(from: string, to: string): void {
  useWorkspace.setState(({ project }) => ({
    project: new Map([...project].map(([path, content]) => [path === from ? to : path, content])),
    file: to,
  }));
}

export function deleteFile(path: string): void {
  const project = new Map(useWorkspace.getState().project);
  const content = project.get(path)!;
  project.delete(path);
  useWorkspace.setState({ project, file: firstFile(project) });
  offerUndo(`file ${path}`, `Deleted \`${path}\`.`, () => putFile(path, content));
}

/** Puts a file in, and keeps what it displaces within reach. */
export function putFile(path: string, content: FileContent): void {
  const displaced = useWorkspace.getState().project.get(path);
  addFile(path, content);
  if (displaced !== undefined && displaced !== content)
    offerUndo(`file ${path}`, `Replaced \`${path}\`.`, () => putFile(path, displaced));
}

export function offerUndo(topic: string, text: string, run: () => void): void {
  offer(topic, text, { label: 'Undo', run });
}

export function offer(topic: string, text: string, action: Notice['action']): void {
  notify({ topic, tone: 'info', text, action });
  // The offer is about this project, and must not put its file into the next one.
  const stop = useWorkspace.subscribe((now, before) => {
    if (now.opening === before.opening) return;
    dismiss(topic);
    stop();
  });
}

/** A file from disk, with the folders that it came in. */
export interface Arrival {
  path: string;
  file: File;
}

/** What to do where the project has another file of the same name. */
export type Clash = 'replace' | 'keep both';

/** `kernel-2.wgsl` for `kernel.wgsl`, where that is taken. */
export function freeName(project: Project, path: string): string {
  const taken = new Set([...project.keys()].map((other) => other.toLowerCase()));
  let name = path;
  for (let count = 2; taken.has(name.toLowerCase()); count++) name = path.replace(/(\.fkc)?\.\w+$/i, `-${count}$&`);
  return name;
}

export function diskProblem(project: Project, name: string, size: number): string | undefined {
  const others = [...project].filter(([path]) => path !== name);
  const { files, textBytes, totalBytes } = PROJECT_LIMITS;
  const problem = pathProblem(name);
  if (problem) return `its name ${problem}`;
  const clash = clashOf([...others.map(([path]) => path), name]);
  if (clash) return clash;
  if (others.length >= files) return `a project holds at most ${files} files`;
  if (kindOf(name) !== 'data' && size > textBytes) return `a text file holds at most ${textBytes / 2 ** 20} MiB`;
  const total = others.reduce((sum, [, content]) => sum + content.length, size);
  return total > totalBytes ? `a project holds at most ${totalBytes / 2 ** 20} MiB` : undefined;
}

export async function addFromDisk(arrivals: Arrival[], clash: Clash): Promise<void> {
  const refused: string[] = [];
  const renamed: string[] = [];
  for (const { path, file } of arrivals) {
    const nameNow = (): string => (clash === 'replace' ? path : freeName(useWorkspace.getState().project, path));
    try {
      const problem = diskProblem(useWorkspace.getState().project, nameNow(), file.size);
      if (problem) {
        refused.push(`\`${path}\` was not added: ${problem}.`);
        continue;
      }
      const content = contentOf(path, new Uint8Array(await file.arrayBuffer()));
      const name = useWorkspace.getState().project.get(path) === content ? path : nameNow();
      putFile(name, content);
      if (name !== path) renamed.push(`\`${path}\` is kept, and the dropped one is \`${name}\`.`);
    } catch (thrown) {
      refused.push(`\`${path}\` could not be read (${causeOf(thrown)}).`);
    }
  }
  const firstFew = (sentences: string[], lead: string): string =>
    sentences.slice(0, 3).join(' ') + (sentences.length > 3 ? ` ${lead} ${sentences.length - 3} more.` : '');
  if (renamed.length > 0) notify({ topic: 'renamed', tone: 'info', text: firstFew(renamed, 'Likewise') });
  if (refused.length > 0) notify({ topic: 'disk', tone: 'error', text: firstFew(refused, 'Nor were') });
}
