import { create } from 'zustand';
import type { Span } from '../../base/diagnostic.ts';
import { kindOf, type FileKind, type Project } from '../../base/project.ts';
import type { Work } from '../storage/schema.ts';
import { NO_FILES } from './delta.ts';
import { glanceAt } from './glance.ts';

interface Workspace extends Work {
  /** Counts the projects opened, so that opening one can be told from editing one. 0 until the first. */
  opening: number;
  /** Its id among the visitor's work. Null until an example or a link is edited, and for the served folder. */
  savedAs: string | null;
  /** Whether it is the folder of `assay serve DIR`, whose edits go to the disk. */
  served: boolean;
  /** The file in the editor. */
  file: string | null;
  /** The place last asked for. Each request is a new object. */
  target: Span | null;
}

export const useWorkspace = create<Workspace>(() => ({
  opening: 0,
  project: NO_FILES,
  origin: 'new',
  trusted: false,
  savedAs: null,
  served: false,
  file: null,
  target: null,
}));

const TAB_ORDER: (FileKind | undefined)[] = ['contract', 'wgsl', 'reference', 'data'];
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
  useWorkspace.setState(({ project: before, file }) => {
    if (file === null || project.has(file)) return { project, file: file ?? firstFile(project) };
    const renamed = [...project.keys()].find((path) => !before.has(path) && project.get(path) === before.get(file));
    return { project, file: renamed ?? firstFile(project) };
  });
}

export function showFile(file: string): void {
  useWorkspace.setState({ file });
}

export function showSpan(span: Span): void {
  if (useWorkspace.getState().project.has(span.file)) useWorkspace.setState({ file: span.file, target: { ...span } });
}
