import type { Project } from '../../base/project.ts';
import type { AdapterDetails } from '../../gpu/adapter.ts';
import type { Progress, Report, Result, Selection } from '../../run/types.ts';

/** The one message to the engine's process. */
export interface Job {
  project: Project;
  selection: Selection;
}

/** The messages from it. Each of the last three ends the job. */
export type Notice =
  | { kind: 'adapter'; adapter: AdapterDetails }
  | { kind: 'progress'; progress: Progress }
  | { kind: 'result'; result: Result }
  | { kind: 'report'; report: Report }
  | { kind: 'usage'; message: string }
  | { kind: 'no-adapter' };
