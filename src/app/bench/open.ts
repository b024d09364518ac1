// The ways into the benchmark's dialog. All the rest of it loads on demand.
import { create } from 'zustand';
import { hasReports } from '../../share/link.ts';
import { closeDialog, showDialog } from '../session/page.ts';

/** The link to a report that the address bar holds, if it does. */
export const useReportLink = create<string | null>(() => null);

export function openBench(): void {
  showDialog('bench');
}

/** A report opens over the project, which stays as it is. */
export function followReportLinks(): void {
  function follow(): void {
    const before = useReportLink.getState();
    const link = hasReports(location.href) ? location.href : null;
    useReportLink.setState(link, true);
    if (link !== null) openBench();
    else if (before !== null) closeDialog();
  }
  follow();
  // It comes for a new fragment too.
  addEventListener('popstate', follow);
}
