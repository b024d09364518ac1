import { create } from 'zustand';

/** What comes of running the project, then what it is made of. Links hold these names. */
export const PANEL_GROUPS = [
  ['Results', 'Inputs', 'Check', 'Threads', 'Tuning'],
  ['Lowered', 'Specializations', 'Layout', 'Resolved', 'Registry', 'About'],
] as const;

export type PanelName = (typeof PANEL_GROUPS)[number][number];

/** The name of the panel on show. */
export const usePanel = create<PanelName>(() => 'Results');

/** A name that is no panel's changes nothing: it may be from a link. */
export function showPanel(name: string): void {
  const known = PANEL_GROUPS.flat().find((panel) => panel === name);
  if (known) usePanel.setState(known, true);
}
