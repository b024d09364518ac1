// All that the first screen needs of a check. The rest loads with the panel.
import { create } from 'zustand';
import type { Progress } from '../../engine/types.ts';
import { showPanel } from '../session/page.ts';

interface Checking {
  /** Null unless a check has the device. */
  progress: Progress | null;
}

export const useChecking = create<Checking>(() => ({ progress: null }));

/** Opens the panel, and checks one variant or all. */
export function check(variant?: string): void {
  showPanel('Check');
  import('./control.ts').then(
    ({ startCheck }) => startCheck(variant),
    // The panel needs the same script, and says that it did not load.
    () => {},
  );
}
