// Finds the two accesses of a race, or of two atomics whose order is open, each as a moment of its thread.
import type { Contents } from '../gpu/bound-plan.ts';
import type { Listener, Workgroup } from '../simulator/listener.ts';
import { orderedMemoryOf } from '../simulator/sites.ts';
import { inOneWorkgroup, Races, type Conflict } from '../verify/sanitizers/races.ts';
import { Enough, type Runs } from './runs.ts';
import { isOnLine, type Line, type ThreadAim } from './steps.ts';

/** `group` is that of the later access, which is under way. */
function aimsAt(conflict: Conflict, group: Workgroup): ThreadAim[] {
  const { launch, ours, theirs, offset, threads } = conflict;
  const from = offset - (offset % (ours.vector?.align ?? 1));
  const to = from + (ours.vector?.size ?? ours.size);
  const epoch = group.epochs[orderedMemoryOf(ours.variable)];
  const epochs = [epoch, inOneWorkgroup(conflict) ? epoch : undefined];
  return [ours, theirs].map(({ id }, i) => ({
    dispatch: launch.dispatch,
    thread: threads[i]!,
    moment: { kind: 'access', site: id, from, to, epoch: epochs[i] },
  }));
}

export interface ConflictSearch {
  dispatch: number;
  /** Each of them has one of the accesses. The thread at the first comes first. */
  lines: Line[];
  atomic: boolean;
}

/** Empty where there is no such conflict. `contents` are those before the first dispatch. */
export async function findConflict(runs: Runs, contents: Contents, search: ConflictSearch): Promise<ThreadAim[]> {
  const { dispatch, lines, atomic } = search;
  const races = new Races(atomic);
  let met = 0;
  let aims: ThreadAim[] = [];
  const watcher: Listener = {
    access(_site, _offset, { group }) {
      if (races.conflicts.size === met) return;
      const conflict = [...races.conflicts.values()]
        .slice(met)
        .find(({ ours, theirs }) => lines.every((line) => isOnLine(ours.span, line) || isOnLine(theirs.span, line)));
      met = races.conflicts.size;
      if (!conflict) return;
      aims = aimsAt(conflict, group);
      if (!isOnLine(conflict.ours.span, lines[0]!)) aims.reverse();
      throw new Enough();
    },
  };
  await runs.only(dispatch, await runs.before(dispatch, contents), { listeners: [races, watcher] });
  return aims;
}

/** The first atomic at this line, which is the first to fail under a schedule with spurious failures. */
export async function findAtomic(runs: Runs, contents: Contents, line: Line): Promise<ThreadAim[]> {
  const aims: ThreadAim[] = [];
  let dispatch = 0;
  const watcher: Listener = {
    startDispatch: (launch) => void (dispatch = launch.dispatch),
    access({ id, atomic, span, size }, from, { index }) {
      if (aims.length === 0 && atomic && isOnLine(span, line))
        aims.push({ dispatch, thread: index, moment: { kind: 'access', site: id, from, to: from + size } });
    },
  };
  await runs.before(runs.plan.dispatches.length, contents, { listeners: [watcher] });
  return aims;
}
