import { create } from 'zustand';

/** The name of the panel on show. */
export const usePanel = create<string>(() => 'Results');

export function showPanel(name: string): void {
  usePanel.setState(name, true);
}
