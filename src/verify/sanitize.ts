// One execution of a Plan under the sanitizers.
import { formatNumber } from '../base/count.ts';
import type { Diagnostic } from '../base/diagnostic.ts';
import { captureAsync } from '../base/outcome.ts';
import { MAX_EVENTS } from '../gpu/allot.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import type { Device } from '../gpu/device.ts';
import type { Timeout } from '../gpu/execute.ts';
import { record } from '../gpu/record.ts';
import { LEVEL, type Recording } from '../gpu/recording.ts';
import type { Plan } from '../plan/plan.ts';
import type { Sanitized } from './sanitized.ts';
import { Effort } from './replay/effort.ts';
import { Findings } from './replay/findings.ts';
import { printsOf } from './replay/prints.ts';
import { Races } from './replay/races.ts';
import { Replay } from './replay/replay.ts';
import { Traffic } from './replay/traffic.ts';

const TOO_MANY = `The threads made more accesses than the trace holds (${formatNumber(MAX_EVENTS)}), so only some were checked. Use a smaller case.`;
const TOO_WIDE = 'The threads touched more memory than is followed, so only some was checked. Use a smaller case.';

const placed = ({ file, line, message }: Pick<Diagnostic, 'file' | 'line' | 'message'>): string =>
  `${file}:${line}: ${message}`;

/** Of an execution that the sanitizers could not follow. */
export function notSanitized(reason: string): Sanitized {
  const untested = { 'out-of-bounds': reason, race: reason };
  return { findings: [], strayWrites: [], untested, bytes: null, effort: null, prints: printsOf([]) };
}

/** The highest level that every thread recorded in full, or -1. A thread counts its faults whether or not they fit. */
function coverageOf(recordings: Recording[]): number {
  let level: number = LEVEL.bytes;
  for (const one of recordings) {
    for (let thread = 0; thread < one.threads; thread++) {
      const least = one.count(thread, 'faults') > 0 ? -1 : LEVEL.faults;
      level = Math.min(level, one.overflowed(thread) ? least : one.levels[thread]!);
    }
  }
  return level;
}

/** `plan` is instrumented. What stands in the way is a reason in `untested`, and never a failure. */
export async function sanitize(device: Device, plan: Plan, contents: Contents, timeout: Timeout): Promise<Sanitized> {
  const { signal } = timeout;
  const outcome = await captureAsync(() =>
    device.watch(plan.span, () => record(device, plan, contents, timeout), signal),
  );
  // Threads that the loop guard stops go on with values that they would never have had, so their trace says nothing.
  if (!outcome.ok) return notSanitized(placed(outcome.diagnostics[0]!));

  const { recordings, left } = outcome.value;
  const [findings, traffic] = [new Findings(), new Traffic(plan)];
  const [races, effort] = [new Races(findings), new Effort(traffic)];
  for (const recording of recordings) new Replay(recording, findings, races, effort.listenerFor(recording)).run();

  const level = coverageOf(recordings);
  const untested: Sanitized['untested'] = {};
  if (races.exhausted) untested.race = TOO_WIDE;
  if (level < LEVEL.races) untested.race = TOO_MANY;
  if (level < LEVEL.faults) untested['out-of-bounds'] = TOO_MANY;
  const [unchecked] = recordings.flatMap(({ instrumented }) => instrumented.unchecked ?? []);
  const gap = left[0] ?? (unchecked && { ...unchecked, message: 'Assay cannot work out the length of this array.' });
  if (gap) untested.race = untested['out-of-bounds'] = placed(gap);
  const measured = level === LEVEL.bytes && !gap;
  return {
    findings: findings.all,
    strayWrites: findings.strayWrites,
    untested,
    bytes: measured ? { distinct: traffic.distinct, accessed: traffic.accessed } : null,
    effort: measured ? { threadBytes: effort.threadBytes, serialReads: effort.serialReads } : null,
    prints: printsOf(recordings),
  };
}
