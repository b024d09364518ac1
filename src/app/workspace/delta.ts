import type { FileContent, Project } from '../../base/project.ts';

/** Every file of a project, with null for one that the receiver already has. Data files are too big to send twice. */
export type Delta = [path: string, content: FileContent | null][];

export const NO_FILES: Project = new Map();

export function deltaOf(project: Project, known: Project): Delta {
  return [...project].map(([path, content]) => [path, known.get(path) === content ? null : content]);
}

export function applyDelta(delta: Delta, known: Project): Project {
  const project = new Map<string, FileContent>();
  for (const [path, sent] of delta) {
    const content = sent ?? known.get(path);
    if (content !== undefined) project.set(path, content);
  }
  return project;
}
