// All that the header needs of tuning. The rest loads with the panel.
import { create } from 'zustand';
import type { TuneProgress } from '../../tune/types.ts';

/** `progress` is null unless a tuning has the device. Its `secondsLeft` is NaN while there is no estimate. */
export const useActivity = create<{ progress: TuneProgress | null; stopping: boolean }>(() => ({
  progress: null,
  stopping: false,
}));
