import { create } from 'zustand';
import type { Diagnostic } from '../../base/diagnostic.ts';
import type { Peaks } from '../../tune/types.ts';
import type { Book } from './sheets.ts';

interface Tuning extends Book {
  wholeSweep: boolean;
  /** The sheet that the visitor chose to see. */
  picked: string | null;
  /** The request that the sheets answer, so that the cache is asked once. */
  answered: string | null;
  diagnostics: Diagnostic[];
  /** What came of the last thing that was done here. Names in backticks are code. */
  note: string | null;
  /** Undefined until measured; null where they cannot be. */
  peaks: Peaks | null | undefined;
}

export const UNTUNED = {
  sheets: [],
  open: null,
  picked: null,
  answered: null,
  diagnostics: [],
  note: null,
} satisfies Partial<Tuning>;

export const useTuning = create<Tuning>(() => ({ ...UNTUNED, wholeSweep: true, peaks: undefined }));
