// What outlives a project: the visitor's settings, the adapter, the notices, and what part of the screen is on show.
import { create } from 'zustand';
import type { LedgerFile } from '../../engine/queries/registry.ts';
import type { AdapterDetails } from '../../gpu/adapter.ts';
import type { Peaks } from '../../tune/types.ts';
import type { RegistryView } from '../registry/browsing.tsx';
import { STORED_POLICY } from '../storage/schema.ts';
import type { Theme } from '../ui/theme.ts';
import type { DiskState } from '../workspace/disk/report.ts';
import { watchSession } from './store.ts';
import { TABS, tabOf, type PanelName, type TabName } from './tabs.ts';

export type DialogKind = 'gallery' | 'bench' | 'export' | 'rename' | 'history' | 'conflict';
export type PolicyChanges = Record<string, unknown>;

export interface Notice {
  /** A later notice with the same key replaces this one. */
  key: string;
  tone: 'info' | 'error';
  /** Names in backticks are shown as code. */
  text: string;
  action?: { label: string; run: () => void };
  /**
   * By default an `info` leaves once it has been read, and an `error` with its project. One that reports a loss or asks
   * for a decision lasts as long as the `project`, or the `page` if it is about more than that.
   */
  lasts?: 'project' | 'page';
}

export interface PastedFile {
  name: string;
  text: string;
}

interface PageState {
  theme: Theme;
  presenting: boolean;
  /** Not a whole `Policy`, whose schema the first paint does not wait for. */
  policy: PolicyChanges;
  /** Whether a tuning of a swept case covers its whole sweep. */
  wholeSweep: boolean;
  /** Undefined until it is known. Without WebGPU it is the simulator. */
  adapter: AdapterDetails | undefined;
  /** Undefined until measured; null where they cannot be. */
  peaks: Peaks | null | undefined;
  notices: Notice[];
  panel: PanelName;
  /** The panel that each tab was left on. */
  left: Partial<Record<TabName, PanelName>>;
  /** Whether a contract's prose stands beside it. Null until the visitor says. */
  prose: boolean | null;
  dialog: { kind: DialogKind; opener: HTMLElement | null } | null;
  pasting: boolean;
  /** The shader, and then the files that it includes. They outlive the dialog, which Escape closes. */
  pasted: PastedFile[];
  /** Why no contract was drafted from them, and where the cursor goes. */
  pasteMistake: { text: string; file?: PastedFile; offset: number } | null;
  registryView: RegistryView;
  /** It may be dropped before the contracts that it is about. */
  ledger: LedgerFile | null;
  /** The served folder goes on saving, whatever is on screen. */
  disk: DiskState;
}

const POLICY_KEY = 'assay.policy';

type Area = 'localStorage' | 'sessionStorage';

export function readSetting(key: string, area: Area = 'localStorage'): string | null {
  try {
    return globalThis[area].getItem(key);
  } catch {
    return null;
  }
}

export function writeSetting(key: string, value: string | null, area: Area = 'localStorage'): void {
  try {
    if (value === null) globalThis[area].removeItem(key);
    else globalThis[area].setItem(key, value);
  } catch {
    // With storage blocked, a setting lasts until the page is left.
  }
}

/** A damaged one has no changes. */
function storedPolicy(): PolicyChanges {
  try {
    return STORED_POLICY.parse(JSON.parse(readSetting(POLICY_KEY) ?? '')).changed;
  } catch {
    return {};
  }
}

export const usePage = create<PageState>(() => ({
  theme: 'light',
  presenting: false,
  policy: storedPolicy(),
  wholeSweep: true,
  adapter: undefined,
  peaks: undefined,
  notices: [],
  panel: 'Results',
  left: {},
  prose: null,
  dialog: null,
  pasting: false,
  pasted: [{ name: '', text: '' }],
  pasteMistake: null,
  registryView: 'Coverage',
  ledger: null,
  disk: { phase: 'saved' },
}));

export function setPolicyChanges(changed: PolicyChanges): void {
  usePage.setState({ policy: changed });
  writeSetting(POLICY_KEY, Object.keys(changed).length === 0 ? null : JSON.stringify({ version: 1, changed }));
}

export function showPanel(panel: PanelName): void {
  usePage.setState(({ left }) => ({ panel, left: { ...left, [tabOf(panel)]: panel } }));
}

export function showTab(tab: TabName): void {
  showPanel(usePage.getState().left[tab] ?? TABS[tab][0]);
}

// Another project's Results begin with its output, whichever panel the last one's were left on.
watchSession({
  onOpen() {
    usePage.setState(({ panel }) => ({ panel: tabOf(panel) === 'Results' ? 'Results' : panel, left: {} }));
  },
});

export function showDialog(kind: DialogKind): void {
  usePage.setState({ dialog: { kind, opener: openerNow() } });
}

export function closeDialog(): void {
  usePage.setState({ dialog: null });
}

export function notify(notice: Notice): void {
  usePage.setState(({ notices }) => ({
    notices: [...notices.filter(({ key }) => key !== notice.key), notice],
  }));
}

export function dismiss(key: string): void {
  const { notices } = usePage.getState();
  const left = notices.filter((notice) => notice.key !== key);
  // Every save dismisses one that is seldom there.
  if (left.length < notices.length) usePage.setState({ notices: left });
}

/** The cause of a failure, to put in brackets in a notice. */
export function causeOf(thrown: unknown): string {
  return (thrown instanceof Error ? thrown.message || thrown.name : String(thrown)).replace(/\.$/, '');
}

/** For a failure that no input explains. Browsers tell a script that could not be fetched only by these words. */
export function faultText(thrown: unknown): string {
  const cause = causeOf(thrown);
  return /dynamically imported module|Importing a module script/.test(cause)
    ? 'Part of Assay could not be loaded. Reload the page once its server can be reached.'
    : `A fault in Assay itself (${cause}).`;
}

/** What gets the focus back when a dialog that opens now closes. A menu's item will be gone by then, so its button does. */
export function openerNow(): HTMLElement | null {
  const focused = document.activeElement as HTMLElement | null;
  const button = focused?.closest('[role="menu"]')?.getAttribute('aria-labelledby');
  return button ? document.getElementById(button) : focused;
}
