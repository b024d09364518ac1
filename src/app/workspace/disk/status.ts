import type { FileContent } from '../../../base/project.ts';

export type Choice = 'page' | 'disk' | 'both';

/** A file that the page and the disk have both changed. A side that has deleted it is undefined. */
interface Conflict {
  path: string;
  page?: FileContent;
  disk?: FileContent;
  choose(choice: Choice): Promise<void>;
}

export interface DiskState {
  phase: 'saved' | 'saving' | 'conflict' | 'refused' | 'away';
  conflict?: Conflict;
  /** The id under which the browser keeps the edits that the disk lacks. */
  keptAs?: string;
}
