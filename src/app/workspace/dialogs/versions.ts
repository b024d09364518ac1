// The open project's history, as the dialog lists it, and going back to a part of it.
import { withNormalPaths, type Project } from '../../../base/project.ts';
import { offerUndo } from '../../files/actions.ts';
import { replaceProject } from '../../session/files.ts';
import { useSession } from '../../session/store.ts';
import { changesBetween, keysIn, readHistory, type Change } from '../../storage/history.ts';
import { keysOf } from '../../storage/keys.ts';
import type { Snapshot } from '../../storage/schema.ts';
import { keeperOnScreen } from '../open.ts';

export interface ListedVersion {
  snapshot: Snapshot;
  /** Since the snapshot before it. None for the oldest. */
  changes?: Change[];
  /** What restoring it would do. */
  fromNow: Change[];
}

export interface VersionList {
  /** Newest first. */
  versions: ListedVersion[];
  /** Since the newest. */
  changes: Change[];
  present: Project;
}

export async function listVersions(): Promise<VersionList> {
  const keeper = keeperOnScreen()!;
  await keeper.record();
  const present = useSession.getState().project;
  const [snapshots, now] = await Promise.all([readHistory(keeper.id), keysOf(present)]);
  const keys = snapshots.map(keysIn);
  const versions = snapshots.map((snapshot, i) => ({
    snapshot,
    changes: keys[i - 1] && changesBetween(keys[i - 1]!, keys[i]!),
    fromNow: changesBetween(now, keys[i]!).filter(({ path, how }) => how !== 'deleted' || !keeper.isFromDisk?.(path)),
  }));
  return { versions: versions.reverse(), changes: changesBetween(keys.at(-1) ?? now, now), present };
}

export function timeOf(at: number): string {
  return new Date(at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'medium' });
}

/** Resolves to false, with nothing changed, if the present state cannot be put in the history first. */
export async function restore(version: Project, text: string): Promise<boolean> {
  const keeper = keeperOnScreen()!;
  const present = useSession.getState().project;
  if (!(await keeper.record(present)) || keeper !== keeperOnScreen()) return false;
  // The served folder may have changed meanwhile.
  if (useSession.getState().project !== present) return restore(version, text);
  // A version lacks the files of a served folder that no contract named at the time.
  const kept = [...present].filter(([path]) => keeper.isFromDisk?.(path));
  replaceProject(new Map([...kept, ...withNormalPaths(version)]));
  offerUndo('restore', text, { before: present, after: useSession.getState().project }, (undone) => {
    void keeper.record(useSession.getState().project);
    replaceProject(undone);
  });
  return true;
}
