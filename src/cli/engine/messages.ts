import type { Project } from '../../base/project.ts';
import type { CheckSummary } from '../../check/summary.ts';
import type { Progress, Report, Result, Selection } from '../../engine/types.ts';
import type { ExportReport } from '../../export/export.ts';
import type { AdapterDetails } from '../../gpu/adapter.ts';
import type { TuningFilePlace } from '../../node/tuning-file.ts';
import type { PolicyInput } from '../../tune/policy.ts';
import type { Peaks, TuneEvent, TuneReport } from '../../tune/types.ts';

/**
 * The first message to the engine's process. With `tuning` it is tuned, and with `exporting` too, exported. With
 * `checking` it is checked, and otherwise run.
 */
export interface Job {
  project: Project;
  selection: Selection;
  exporting?: boolean;
  checking?: { seed: number };
  tuning?: { policy: PolicyInput; cache: TuningFilePlace; fresh: boolean; peaks: boolean };
}

/** The only other message to it: end the search, and keep the best so far. */
export const STOP = 'stop';

/** The messages from it. Each of the last five ends the job. */
export type Notice =
  | { kind: 'adapter'; adapter: AdapterDetails }
  | { kind: 'progress'; progress: Progress }
  | { kind: 'result'; result: Result }
  | { kind: 'audit'; summary: CheckSummary }
  | { kind: 'event'; event: TuneEvent }
  | { kind: 'report'; report: Report }
  | { kind: 'tuned'; report: TuneReport; peaks: Peaks | null }
  | { kind: 'exported'; report: ExportReport }
  | { kind: 'usage'; message: string }
  | { kind: 'no-adapter' };
