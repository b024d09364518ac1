// Records every event of one dispatch or, where they are too many, of one of its workgroups.
import { counted, formatNumber } from '../base/count.ts';
import { fail, failWith } from '../base/outcome.ts';
import type { Plan } from '../plan/plan.ts';
import { firstShare } from './allot.ts';
import type { Contents } from './bound-plan.ts';
import type { Device } from './device.ts';
import type { Timeout } from './execute.ts';
import { recorder } from './record.ts';
import { LEVEL, type Recording } from './recording.ts';

/** What is recorded of a dispatch at most. */
const MOST = { threads: 2 ** 16, events: 2 ** 21 };
const KINDS = ['faults', 'races', 'bytes'] as const;

export interface Aim {
  /** An index into the Plan's dispatches. */
  dispatch: number;
  /** The one to record, if not all can be. */
  workgroup: number;
}

export interface Followed {
  recording: Recording;
  /** The threads that were recorded, from `first` up to `end`. */
  first: number;
  end: number;
  /** Why those are only one workgroup. */
  excess: string | null;
}

/** The Plan as far as `dispatch`, in which only that counts as the user's. Earlier ones may run the same shader. */
function upTo(plan: Plan, dispatch: number): Plan {
  const last = plan.dispatches[dispatch]!;
  return {
    ...plan,
    shaders: [...plan.shaders.map((shader) => ({ ...shader, instrumented: undefined })), plan.shaders[last.shader]!],
    origins: [...plan.origins.map((origin) => ({ ...origin, label: null })), plan.origins[last.shader]!],
    dispatches: [...plan.dispatches.slice(0, dispatch), { ...last, shader: plan.shaders.length }],
  };
}

function tooMany(amount: number, unit: keyof typeof MOST): string | null {
  if (amount <= MOST[unit]) return null;
  const what =
    unit === 'threads' ? `has ${counted(amount, 'thread')}` : `makes ${formatNumber(amount)} accesses and barriers`;
  return `${what}, and the limit is ${formatNumber(MOST[unit])}.`;
}

export async function follow(
  device: Device,
  plan: Plan,
  contents: Contents,
  timeout: Timeout,
  { dispatch, workgroup }: Aim,
): Promise<Followed> {
  const { recordings, left, run } = await recorder(device, upTo(plan, dispatch), contents, timeout);
  const recording = recordings[0] ?? failWith(left);
  const { threads, groupSize, room, levels } = recording;
  const { span } = plan.dispatches[dispatch]!;
  const chosen = groupSize * Math.min(workgroup, threads / groupSize - 1);
  let excess = tooMany(threads, 'threads');
  const range = (): [number, number] => (excess ? [chosen, chosen + groupSize] : [0, threads]);
  const needs = (): Uint32Array =>
    room.slice(...range()).map((_, i) => KINDS.reduce((sum, kind) => sum + recording.count(range()[0] + i, kind), 0));
  const sum = (amounts: Uint32Array): number => amounts.reduce((total, amount) => total + amount, 0);

  let shares = room.slice(...range()).fill(firstShare(excess ? groupSize : threads));
  // The last try shares out the spare room too, for a kernel whose threads take work as it comes.
  for (const spread of [false, true, false]) {
    room.fill(0).set(shares, range()[0]);
    levels.fill(LEVEL.faults).fill(LEVEL.bytes, ...range());
    await run();
    excess ??= tooMany(sum(needs()), 'events');
    const [first, end] = range();
    const wanted = needs();
    const over = tooMany(sum(wanted), 'events');
    if (over) fail('launch-limit', `This one workgroup ${over} Use a smaller case.`, span);
    if (!wanted.some((_, i) => recording.overflowed(first + i)))
      return { recording, first, end, excess: excess && `This dispatch ${excess}` };
    const extra = spread ? Math.floor((2 * MOST.events - sum(wanted)) / wanted.length) : 0;
    shares = wanted.map((events) => events + extra);
  }
  fail(
    'launch-limit',
    'The threads do very different work on each run, and some outgrew their room. Use a smaller case.',
    span,
  );
}
