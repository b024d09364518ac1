// Executes a Plan's instrumented shaders, as often as it takes to give each thread the room that it needs.
import { formatNumber } from '../base/count.ts';
import type { Diagnostic } from '../base/diagnostic.ts';
import { captureAsync, fail } from '../base/outcome.ts';
import { threadsOf, type Plan } from '../plan/plan.ts';
import { MAX_PROBES } from '../wgsl/sanitize/runtime.ts';
import { allotByNeed, allotEvenly } from './allot.ts';
import type { Contents } from './bound-plan.ts';
import { compileInstrumented, compileOne, type Program, type Programs } from './compile.ts';
import type { Device } from './device.ts';
import { execute, type Timeout } from './execute.ts';
import { checkLimits } from './limits.ts';
import { Recording } from './recording.ts';
import { attachTraces } from './trace.ts';

/** In all dispatches together. Each has a row of the trace. */
const MAX_THREADS = 2 ** 21;
/** What a probe adds to a shader's `inlinedSize`. */
const PROBE_SIZE = 64;

export interface Recorded {
  /** For each dispatch that was instrumented. */
  recordings: Recording[];
  /** Why each of the user's other shaders ran as it is. */
  left: Diagnostic[];
}

/** `run` executes the Plan with the room that the recordings give their threads, and fills their traces. */
export type Recorder = Recorded & { run(): Promise<void> };

function compileWithProbes(device: Device, plan: Plan, index: number, signal?: AbortSignal): Promise<Program> {
  const shader = plan.shaders[index]!;
  const { instrumented, entryPoint, span } = shader;
  const most = MAX_PROBES[device.details.software ? 'software' : 'hardware'];
  if (!instrumented || instrumented.size > most) {
    const size = `With its calls written out, it has over ${formatNumber(most)} accesses to check.`;
    fail('compile', `\`${entryPoint}\` is too large to instrument. ${size} Unroll less.`, span);
  }
  return compileInstrumented(device, shader, instrumented, plan.origins[index]!.loopLimit, signal);
}

/** No programs at all if none of them would record anything. */
async function build(device: Device, plan: Plan, left: Diagnostic[], signal?: AbortSignal): Promise<Programs> {
  const programs: Programs = new Map();
  const used = [...new Set(plan.dispatches.map(({ shader }) => shader))];
  for (const index of used.filter((one) => plan.origins[one]!.label !== null)) {
    const built = await captureAsync(async () => compileWithProbes(device, plan, index, signal));
    if (built.ok) programs.set(index, built.value);
    else left.push(built.diagnostics[0]!);
  }
  if (programs.size === 0) return programs;
  for (const index of used.filter((one) => !programs.has(one)))
    programs.set(index, await compileOne(device, plan.shaders[index]!, plan.origins[index]!.loopLimit, signal));
  return programs;
}

/** Fails on what it cannot run at all. Assay's own shaders, such as a dense copy, are left alone. */
export async function recorder(device: Device, plan: Plan, contents: Contents, timeout: Timeout): Promise<Recorder> {
  const own = plan.dispatches.filter(({ shader }) => plan.origins[shader]!.label !== null);
  const threads = own.reduce((sum, dispatch) => sum + threadsOf(plan, dispatch), 0);
  if (threads > MAX_THREADS) {
    const limit = `the sanitizers follow at most ${formatNumber(MAX_THREADS)}`;
    fail('launch-limit', `This case has ${formatNumber(threads)} threads, and ${limit}. Use a smaller one.`, plan.span);
  }
  const shaders = plan.shaders.map((one) => ({
    ...one,
    inlinedSize: one.inlinedSize + PROBE_SIZE * (one.instrumented?.size ?? 0),
  }));
  const heavier = { ...plan, shaders };
  checkLimits(heavier, device, timeout.seconds);
  const left: Diagnostic[] = [];
  const programs = await build(device, plan, left, timeout.signal);
  const traces = plan.dispatches.map(({ shader }) => programs.get(shader)?.trace);
  const recordings = traces.flatMap((trace, i) => (trace ? new Recording(plan, i) : []));
  const run = async (): Promise<void> => {
    const blanks = recordings.map((one) => ({ ...one.blank(), dispatch: one.dispatch, trace: traces[one.dispatch]! }));
    await execute(device, heavier, programs, contents, timeout, (pool) =>
      attachTraces(pool, blanks, (filled) => recordings.forEach((one, i) => (one.trace = filled[i]!))),
    );
  };
  return { recordings, left, run };
}

/** As much of every dispatch as there is room for. */
export async function record(device: Device, plan: Plan, contents: Contents, timeout: Timeout): Promise<Recorded> {
  const { recordings, left, run: once } = await recorder(device, plan, contents, timeout);
  if (recordings.length === 0) return { recordings, left };

  /** Tells whether all fitted. */
  const run = async (): Promise<boolean> => {
    await once();
    return !recordings.some((one) => one.room.some((_, thread) => one.overflowed(thread)));
  };
  allotEvenly(recordings);
  let settled = await run();
  for (const spread of [false, true]) {
    if (settled) break;
    const fits = allotByNeed(recordings, spread);
    settled = (await run()) || !fits;
  }
  return { recordings, left };
}
