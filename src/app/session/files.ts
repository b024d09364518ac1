// The open project's files, and which of them the editor shows.
import type { Span } from '../../base/diagnostic.ts';
import { kindOf, type FileKind, type Project } from '../../base/project.ts';
import { glanceAt } from '../workspace/glance.ts';
import { useSession } from './store.ts';

const TAB_ORDER: (FileKind | undefined)[] = ['contract', 'wgsl', undefined, 'reference', 'data'];
const BY_NAME = new Intl.Collator('en', { numeric: true });

let sorted: readonly string[] = [];

/** In the order of their tabs. It is the same list until the names change, since every keystroke asks. */
export function pathsOf(project: Project): readonly string[] {
  if (sorted.length === project.size && sorted.every((path) => project.has(path))) return sorted;
  const rank = (path: string): number => TAB_ORDER.indexOf(kindOf(path));
  return (sorted = [...project.keys()].sort((a, b) => rank(a) - rank(b) || BY_NAME.compare(a, b)));
}

/** The file to show when none is asked for: a kernel, since those are what people come to edit. */
export function firstFile(project: Project): string | null {
  const { start, solution } = glanceAt(project);
  const paths = pathsOf(project);
  return start ?? paths.find((path) => kindOf(path) === 'wgsl' && path !== solution) ?? paths[0] ?? null;
}

/** Changes the open project from outside the editor. The open file stays open, under its new name if it has one. */
export function replaceProject(project: Project): void {
  useSession.setState(({ project: before, file }) => {
    if (file === null || project.has(file)) return { project, file: file ?? firstFile(project) };
    const renamed = [...project.keys()].find((path) => !before.has(path) && project.get(path) === before.get(file));
    return { project, file: renamed ?? firstFile(project) };
  });
}

export function showFile(file: string): void {
  useSession.setState({ file });
}

export function showSpan(span: Span): void {
  if (useSession.getState().project.has(span.file)) useSession.setState({ file: span.file, target: { ...span } });
}
