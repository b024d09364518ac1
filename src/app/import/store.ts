import { create } from 'zustand';
import { useWorkspace } from '../workspace/store.ts';

interface Own {
  pasting: boolean;
  /** Arrays and images from disk, which wait in turn to be given an input. */
  offered: File[];
}

export const useOwn = create<Own>(() => ({ pasting: false, offered: [] }));

export const askForShader = (): void => useOwn.setState({ pasting: true });

useWorkspace.subscribe((now, before) => {
  if (now.opening !== before.opening) useOwn.setState({ offered: [] });
});
