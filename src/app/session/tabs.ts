// The four tabs, and the panels in each. Links hold a panel's name, so a name here never changes.

export const TABS = {
  /** `Results` is the frames of a kernel that plays, and the output of any other. `Output` is always the output. */
  Results: ['Results', 'Output', 'Inputs', 'Check'],
  Debug: ['Debug'],
  Tune: ['Tuning'],
  Compiler: ['Lowered', 'Specializations', 'Layout', 'Resolved', 'Registry'],
} as const;

export type TabName = keyof typeof TABS;
export type PanelName = (typeof TABS)[TabName][number];

export const TAB_NAMES = Object.keys(TABS) as TabName[];

export function tabOf(panel: PanelName): TabName {
  return TAB_NAMES.find((tab) => TABS[tab].some((name) => name === panel))!;
}

/** Released links call the Debug panel `Threads`. */
export function panelNamed(name: string | undefined): PanelName | undefined {
  return name === 'Threads' ? 'Debug' : TAB_NAMES.flatMap((tab) => TABS[tab]).find((panel) => panel === name);
}
