import { counted } from '../../base/count.ts';
import { kindOf, pathProblem, PROJECT_LIMITS, type FileContent, type Project } from '../../base/project.ts';
import { clashOf, listingProblem } from '../../share/listing.ts';
import { dismiss, notify, type Notice } from '../notices/store.ts';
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
  offerUndo(`file ${path}`, `Deleted \`${path}\`.`, () => putFiles(new Map([[path, content]])));
}

/** Puts files in, shows the last, and keeps what they displace within reach. */
export function putFiles(files: Project): void {
  const { project, file } = useWorkspace.getState();
  const displaced = [...files].flatMap(([path, content]) => {
    const old = project.get(path);
    return old === undefined || old === content ? [] : [[path, old] as const];
  });
  useWorkspace.setState({ project: new Map([...project, ...files]), file: [...files.keys()].at(-1) ?? file });
  if (!displaced[0]) return;
  const [path] = displaced[0];
  const more = displaced.length > 1 ? ` and ${counted(displaced.length - 1, 'more file')}` : '';
  offerUndo(`file ${path}`, `Replaced \`${path}\`${more}.`, () => putFiles(new Map(displaced)));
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

/** `kernel-2.wgsl` for `kernel.wgsl`, where that is taken. Each name that it gives is taken from then on. */
export function namer(project: Project): (path: string) => string {
  const taken = new Set([...project.keys()].map((other) => other.toLowerCase()));
  return (path) => {
    let name = path;
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = path.replace(/(\.fkc)?\.\w+$/i, `-${count}$&`);
    taken.add(name.toLowerCase());
    return name;
  };
}

/** Why the project could not take these files: a clause for a message. */
export function additionProblem(project: Project, files: Project): string | undefined {
  return listingProblem([...new Map([...project, ...files])].map(([path, { length }]) => ({ path, size: length })));
}
