import type { Project } from '../../base/project.ts';
import type { Engine } from '../../engine/engine.ts';

/** What the worker hands a job that uses the device. runs/jobs.ts is the page's end. */
export interface Turn<Event> {
  engine: Engine;
  /** As it was when the job began. */
  project: Project;
  /** Nobody wants its outcome any more. */
  signal: AbortSignal;
  /** It should end soon, with what it has. */
  stop: AbortSignal;
  emit(event: Event): void;
}
