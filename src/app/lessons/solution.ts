// A lesson's solution has no tab until it is asked for.
import { useMemo } from 'react';
import { create } from 'zustand';
import { glanceAt } from '../workspace/glance.ts';
import { firstFile, pathsOf, showFile, useWorkspace } from '../workspace/store.ts';

export const useRevealed = create<boolean>(() => false);

// Once it has been open it keeps its tab, as it must for the teacher who is writing it.
useWorkspace.subscribe(({ opening, project, file }, before) => {
  const isOpen = file === glanceAt(project).solution;
  if (isOpen || opening !== before.opening) useRevealed.setState(isOpen);
});

export function switchRevealed(): void {
  const { project, file } = useWorkspace.getState();
  if (file === glanceAt(project).solution) showFile(firstFile(project)!);
  useRevealed.setState((revealed) => !revealed);
}

/** The files to offer, in the order of their tabs. */
export function useOfferedPaths(): string[] {
  const paths = useWorkspace(({ project }) => pathsOf(project));
  const solution = useWorkspace(({ project }) => glanceAt(project).solution);
  const revealed = useRevealed();
  return useMemo(() => paths.filter((path) => revealed || path !== solution), [paths, solution, revealed]);
}
