// One execution of a Plan from fresh buffers, read back. A dispatch cannot be interrupted and a shader has no clock, so a
// guarded one gets a small budget of iterations first; if it runs out, the time that took tells how large a budget fits.
import { LARGE_BYTES, makeRoom } from '../base/memory.ts';
import { fail } from '../base/outcome.ts';
import { loopLimitText } from '../plan/limits.ts';
import type { Plan } from '../plan/plan.ts';
import { ITERATIONS_PER_CHARGE } from '../wgsl/guard/runtime.ts';
import { Pool, type Contents } from './bound-plan.ts';
import type { Programs } from './compile.ts';
import type { Device } from './device.ts';
import { dispatchesInASubmit, submitSecondsOf } from './limits.ts';
import type { Lockstep } from './lockstep.ts';
import { Try, type Tried, type TryBudget } from './try.ts';

/** The work of the first try, in iterations times the shader's inlined size: a fraction of a second on a slow adapter. */
const FIRST_TRY = 2 ** 31;
const MOST_CHARGES = 2 ** 31 - 1;
/** The time of a short try is mostly overhead and noise, so a budget grows by no more than this. */
const MOST_GROWTH = 256;
/** Tries in lockstep aim at this time together, so that none holds up the others for long, and go on while they grow so much. */
const SHARED = { seconds: 1, growth: 4 };
/** A stretch that is too long for a submit is cut into this many. */
const CUTS = 8;

const TOO_LONG_A_LAUNCH =
  'A driver resets a GPU that one launch holds for 2 s, so if it does end, use a smaller case, or divide the work among steps.';

export interface Timeout {
  /** How long one execution may hold the adapter. */
  seconds: number;
  /** What the user can do about that. */
  advice: string;
  signal?: AbortSignal;
  /** Where other executions share its waits. */
  lockstep?: Lockstep;
}

interface Budget extends TryBudget {
  /** It is small enough for a try beside others. */
  shared: boolean;
}

/** What has been enough for a Plan. Its other builds and poisons start there. */
const sufficient = new WeakMap<Plan, Budget>();

function firstBudget(device: Device, plan: Plan, programs: Programs): Budget {
  const inlinedSize = Math.max(1, ...plan.shaders.map((shader) => shader.inlinedSize));
  // Each guarded program has a budget of its own.
  const budgets = Math.max(1, [...programs.values()].filter(({ guard }) => guard).length);
  const charges = Math.ceil(FIRST_TRY / ITERATIONS_PER_CHARGE / inlinedSize / budgets);
  return { charges, length: dispatchesInASubmit(plan, device), shared: true };
}

/** After a try that did not end. Fails where no budget is both larger and safe. */
function nextBudget(device: Device, plan: Plan, budget: Budget, tried: Tried, timeout: Timeout): Budget {
  const { stop, seconds, stretchSeconds } = tried;
  const { seconds: allowed, advice, lockstep } = timeout;
  if (stop?.by === 'thread') fail('loop-limit', loopLimitText(stop.limit), stop.loop);
  const grown = (aim: number, shared: boolean): Budget => {
    const growth = Math.max(1, Math.min(aim / stretchSeconds, MOST_GROWTH));
    return { ...budget, charges: Math.min(MOST_CHARGES, Math.ceil(budget.charges * growth)), shared };
  };
  const aim = Math.min(allowed, submitSecondsOf(device));
  // Its time was also that of the others, so it shows only that so much is safe.
  if (lockstep && budget.shared) {
    const shared = SHARED.growth * seconds <= SHARED.seconds && budget.charges < MOST_CHARGES;
    return grown(shared ? Math.min(aim, SHARED.seconds) : aim, shared);
  }
  const took = `${seconds.toFixed(1)} s`;
  if (!stop) fail('loop-limit', `These launches were not over after ${took}, and may never end. ${advice}`, plan.span);
  const looping = `The threads were still in this loop after ${took}, and it may never end.`;
  if (seconds > allowed / 2 || budget.charges === MOST_CHARGES) fail('loop-limit', `${looping} ${advice}`, stop.loop);
  if (stretchSeconds <= aim / 2) return grown(aim, false);
  if (budget.length === 1) fail('loop-limit', `${looping} ${TOO_LONG_A_LAUNCH}`, stop.loop);
  return { ...budget, length: Math.ceil(budget.length / CUTS) };
}

/** What the operands' buffers hold afterwards. */
export async function execute(
  device: Device,
  plan: Plan,
  programs: Programs,
  contents: Contents,
  timeout: Timeout,
): Promise<Contents> {
  const { seconds, signal, lockstep } = timeout;
  const bytes = plan.buffers.reduce((sum, buffer) => sum + buffer.bytes, 0);
  const tryWith = async (budget: Budget): Promise<Tried> => {
    signal?.throwIfAborted();
    makeRoom(bytes);
    const pool = new Pool(device);
    const tried = await new Try(pool, plan, programs, contents, budget)
      .run(seconds, signal)
      .finally(() => pool.destroy());
    if (bytes >= LARGE_BYTES) {
      // Dawn frees destroyed buffers only once a later submit is done.
      device.gpu.queue.submit([]);
      await device.gpu.queue.onSubmittedWorkDone();
    }
    return tried;
  };
  for (let budget = sufficient.get(plan) ?? firstBudget(device, plan, programs); ;) {
    const now = budget;
    if (!now.shared) await lockstep?.last();
    const tried = await (lockstep && now.shared ? lockstep.together(() => tryWith(now)) : tryWith(now));
    if (tried.contents) {
      sufficient.set(plan, budget);
      return tried.contents;
    }
    budget = nextBudget(device, plan, budget, tried, timeout);
  }
}
