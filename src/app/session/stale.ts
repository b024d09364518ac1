// Whether what is on show still speaks of the project as it is now.
//
// A result records its basis, the things that it was made from, and is stale once any of them has changed. A time
// depends on its run, a panel's answer on its request and the text, and a tuning on the text and the policy. A verdict on
// one variant depends only on that variant's revision.
import { dequal } from 'dequal/lite';
import { useShallow } from 'zustand/react/shallow';
import type { Project } from '../../base/project.ts';
import type { Revisions } from '../../engine/queries/overview.ts';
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

const PARTS = ['run', 'project', 'policy', 'trusted', 'about', 'request'] as const;

/** Only the parts that are given count. `request` is compared by value, and the rest by identity. */
export type Basis = Partial<Record<(typeof PARTS)[number], unknown>>;

/** What has not been made yet is stale too. For a variant's verdict, `now` is the session. */
export function isStale(made: Basis | OfVariant | null | undefined, now: Basis): boolean {
  if (!made) return true;
  if (!('revision' in made))
    return PARTS.some((part) => part in made && !(part === 'request' ? dequal : Object.is)(made[part], now[part]));
  const { known, project } = now as Session;
  if (known.revisions.get(made.kernel)?.get(made.variant) !== made.revision) return true;
  // Until the worker has seen an edit, it counts against every variant that it might bear on.
  const paths = project === known.project ? [] : [...project.keys(), ...known.project.keys()];
  return paths.some((path) => project.get(path) !== known.project.get(path) && !made.foreign.includes(path));
}

export function useIsStale(): (made: Basis | OfVariant) => boolean {
  const now = useSession(useShallow(({ run, known, project }) => ({ run, known, project })));
  return (made) => isStale(made, now);
}
