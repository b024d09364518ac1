// Links to the project on screen.
import type { Extras, Timings } from '../../share/extras.ts';
import { encodeLink, linkMistake } from '../../share/link.ts';
import { usePage } from '../session/page.ts';
import { isStale } from '../session/stale.ts';
import { useSession, type Session } from '../session/store.ts';
import { copy } from '../ui/save.ts';
import { keeperOnScreen } from '../workspace/open.ts';
import { currentView } from './view.ts';

type Made = { link: string; files: string[] } | { problem: string };

export type Shared = Made & { copied: boolean; timed: boolean };

/** The times of the text as it is now, if it has any. */
export function timingsOf(session: Session): Timings | undefined {
  const { adapter } = usePage.getState();
  const times = session.rows.flatMap((row) => {
    const { kernel, variant, case: name, dtypes, config, timing } = row.result;
    if (isStale(row, session) || !timing) return [];
    const [medianNs, lowNs, highNs] = [timing.medianNs, timing.lowNs, timing.highNs].map((ns) => +ns.toPrecision(5));
    const short = { ...timing, medianNs: medianNs!, lowNs: lowNs!, highNs: highNs! };
    return { kernel, variant, case: name, dtypes, config: Object.entries(config), timing: short };
  });
  if (!adapter || times.length === 0) return undefined;
  return { adapter: adapter.name.slice(0, 80), software: adapter.software, brief: session.live, times };
}

export function linkTo({ view, timings }: Extras): Made {
  const extras = { name: useSession.getState().name, view, timings };
  const project = keeperOnScreen()?.shared?.() ?? useSession.getState().project;
  const problem = linkMistake(project, extras);
  if (problem) return { problem };
  return { link: encodeLink(project, location.origin + location.pathname, extras), files: [...project.keys()].sort() };
}

/** Makes a link and puts it on the clipboard. */
export async function makeLink(timed: boolean): Promise<Shared> {
  const made = linkTo({ view: currentView(), timings: timed ? timingsOf(useSession.getState()) : undefined });
  return { ...made, timed, copied: 'link' in made && (await copy(made.link)) };
}
