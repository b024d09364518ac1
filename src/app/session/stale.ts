// Whether what is on show still speaks of the project as it is now.
//
// A time holds only for the run that took it. A verdict on one variant holds while that variant's revision does. A tuning
// compares every variant under a policy, so any edit outdates it, until the tuner's cache says that it still holds.
import { useShallow } from 'zustand/react/shallow';
import type { Project } from '../../base/project.ts';
import type { Revisions } from '../worker/overview.ts';
import { useSession, type Session } from './store.ts';

/** The revisions that the worker last gave, and the text that they are of. */
export interface Known {
  project: Project;
  revisions: Revisions;
}

export interface OfVariant {
  kernel: string;
  variant: string;
  revision: string;
  /** The files that other variants of the kernel name, and this one does not. */
  foreign: string[];
}

type Made = { run: number } | OfVariant;

/** Until the worker has seen an edit, it counts against every variant that it might bear on. */
export function isStale(made: Made, { run, known, project }: Pick<Session, 'run' | 'known' | 'project'>): boolean {
  if ('run' in made) return made.run !== run;
  if (known.revisions.get(made.kernel)?.get(made.variant) !== made.revision) return true;
  const paths = project === known.project ? [] : [...project.keys(), ...known.project.keys()];
  return paths.some((path) => project.get(path) !== known.project.get(path) && !made.foreign.includes(path));
}

export function useIsStale(): (made: Made) => boolean {
  const now = useSession(useShallow(({ run, known, project }) => ({ run, known, project })));
  return (made) => isStale(made, now);
}
