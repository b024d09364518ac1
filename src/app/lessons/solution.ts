// A lesson's solution has a tab only for whoever writes the lesson.
import { useMemo } from 'react';
import { pathsOf } from '../session/files.ts';
import { useSession, watchSession, type Session } from '../session/store.ts';
import { glanceAt } from '../workspace/glance.ts';

/** Once it has been open it keeps its tab. */
function revealIfOpen({ project, file, revealed }: Session): void {
  if (!revealed && file === glanceAt(project).solution) useSession.setState({ revealed: true });
}

watchSession({ onOpen: revealIfOpen, onChange: revealIfOpen });

/** The files to offer, in the order of their tabs. */
export function useOfferedPaths(): string[] {
  const paths = useSession(({ project }) => pathsOf(project));
  const solution = useSession(({ project }) => glanceAt(project).solution);
  const revealed = useSession(({ revealed, origin }) => revealed || origin === 'new');
  return useMemo(() => paths.filter((path) => revealed || path !== solution), [paths, solution, revealed]);
}
