// An example's first case is small enough for any adapter, and on a GPU its time is that of the launch. So there the
// example moves on to a larger one. It goes a step at a time, since what a large card needs would stall a phone.
import { usePage } from './page.ts';
import { choose } from './runs.ts';
import { kernelOf, watchSession, type Session } from './store.ts';

/** What the examples call their sizes. One that starts with another case starts there for its own reasons. */
const SIZES = ['small', 'bench', 'large'];

/** The case to move on to, from `taken`, which is the one that was chosen here, if any was. */
function nextCase(session: Session, taken: string | undefined): string | undefined {
  const { origin, project, asOpened, choice, phase, rows } = session;
  const kernel = kernelOf(session);
  if (origin !== 'example' || project !== asOpened || choice.case !== taken) return undefined;
  if (!kernel || kernel.plays || kernel.cases[0] !== SIZES[0]) return undefined;
  const isBound = phase === 'done' && rows.some(({ result }) => result.timing?.launchBound);
  if (taken && !isBound) return undefined;
  return SIZES.slice(SIZES.indexOf(taken ?? SIZES[0]!) + 1).find((name) => kernel.cases.includes(name));
}

export function startOpeningCases(): void {
  let taken: string | undefined;
  watchSession({
    onOpen: () => (taken = undefined),
    onChange(now) {
      // The first verdict is there by then, and has told which adapter it is.
      if (now.rows.length === 0 || usePage.getState().adapter?.software !== false) return;
      const name = nextCase(now, taken);
      if (name) choose({ case: (taken = name) });
    },
  });
}
