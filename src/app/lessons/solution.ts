// A lesson's solution has no tab until it is asked for.
import { useMemo } from 'react';
import { firstFile, pathsOf, showFile } from '../session/files.ts';
import { useSession, watchSession, type Session } from '../session/store.ts';
import { glanceAt } from '../workspace/glance.ts';

/** Once it has been open it keeps its tab, as it must for the teacher who is writing it. */
function revealIfOpen({ project, file, revealed }: Session): void {
  if (!revealed && file === glanceAt(project).solution) useSession.setState({ revealed: true });
}

watchSession({ onOpen: revealIfOpen, onChange: revealIfOpen });

export function switchRevealed(): void {
  const { project, file } = useSession.getState();
  if (file === glanceAt(project).solution) showFile(firstFile(project)!);
  useSession.setState(({ revealed }) => ({ revealed: !revealed }));
}

/** The files to offer, in the order of their tabs. */
export function useOfferedPaths(): string[] {
  const paths = useSession(({ project }) => pathsOf(project));
  const solution = useSession(({ project }) => glanceAt(project).solution);
  const revealed = useSession(({ revealed }) => revealed);
  return useMemo(() => paths.filter((path) => revealed || path !== solution), [paths, solution, revealed]);
}
