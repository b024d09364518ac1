// Follows one thread through its dispatch, and simulates no more workgroups than it must.
import type { Diagnostic } from '../base/diagnostic.ts';
import { captureAsync, failWith } from '../base/outcome.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import type { Plan } from '../plan/plan.ts';
import { Follower } from './follower.ts';
import { PeerRecorder } from './peers.ts';
import type { Runs } from './runs.ts';
import type { Followed, ThreadAim } from './steps.ts';
import { Stores } from './stores.ts';

/** Whether a dispatch may read a buffer that it writes. If not, no workgroup can tell what another has done. */
function readsItsWrites({ dispatches, shaders }: Plan, dispatch: number): boolean {
  const { shader, bound } = dispatches[dispatch]!;
  const stored = shaders[shader]!.bindings.flatMap((binding, i) =>
    binding.kind === 'storage' ? { ...binding, buffer: bound[i]!.buffer } : [],
  );
  return stored.some(({ read, buffer }) => read && stored.some((other) => other.buffer === buffer && other.writable));
}

export interface FollowOptions {
  /** Also gives each step's peers, and the workgroup's memory. */
  workgroup?: boolean;
  /** Runs its workgroup before all others, whatever they write. */
  first?: boolean;
}

/** `contents` are those before the first dispatch. */
export async function followThread(
  runs: Runs,
  contents: Contents,
  aim: ThreadAim,
  options: FollowOptions,
): Promise<Followed> {
  const { plan, conditions } = runs;
  const { dispatch, thread } = aim;
  const { workgroups, shader } = plan.dispatches[dispatch]!;
  const size = plan.shaders[shader]!.workgroupSize!;
  const group = Math.floor(thread / size.reduce((count, extent) => count * extent));
  const stores = new Stores(plan, { dispatch, group });
  const before = await runs.before(dispatch, contents, { listeners: [stores] });

  const depends = readsItsWrites(plan, dispatch);
  const first = depends && Boolean(options.first);
  // Under these, what happens within a workgroup follows from what the others did first.
  const { order, spurious, delay } = conditions.schedule ?? {};
  const seeded = order === 'shuffled' || spurious || delay;
  const groups = options.first || !(depends || seeded) ? [group] : undefined;
  const follower = new Follower(aim, stores, Boolean(options.workgroup));
  const tools = { listeners: [follower, stores], dataflow: follower.dataflow };
  const ran = await captureAsync(() => runs.only(dispatch, before, tools, groups));
  const stopped: Diagnostic[] = ran.ok ? [] : ran.diagnostics;
  if (!groups && stopped[0]?.code === 'not-simulated')
    return followThread(runs, contents, aim, { ...options, first: true });
  const { steps, earlier, count, found } = follower;
  if (!ran.ok && steps.length === 0) failWith(stopped);

  const peers = new PeerRecorder(group, steps, stores);
  // Where the workgroup does not come to its end, a thread that has no value may only not have had its turn.
  if (options.workgroup && ran.ok && steps.length > 0) {
    const again = await captureAsync(() => runs.only(dispatch, before, { listeners: [peers, stores] }, groups));
    if (!again.ok) for (const step of steps) step.peers = null;
  }
  const variables = follower.launch.sites.variables.filter(({ space }) => space === 'workgroup');
  const launch = { workgroups, size };
  const { snapshots } = peers;
  return { dispatch, thread, launch, count, steps, earlier, found, variables, snapshots, first, stopped };
}
