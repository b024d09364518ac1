import { Download } from 'lucide-react';
import type { JSX } from 'react';
import { policyOf } from '../../tune/policy.ts';
import { usePage } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { download } from '../ui/save.ts';
import { csvOf, type Exported } from './export.ts';
import type { Sheet } from './sheets.ts';

export function ExportMenu({ sheets }: { sheets: Sheet[] }): JSX.Element | null {
  const adapter = usePage(({ adapter }) => adapter);
  const decisions = sheets.flatMap(({ found, outdated }): Exported[] =>
    found?.search ? [{ ...found, outdated }] : [],
  );
  if (!adapter || decisions.length === 0) return null;
  const name = [decisions[0]!.kernel, 'tuning'];
  const json = (): string => {
    const { diagnostics } = useSession.getState().tuning;
    const { peaks = null } = usePage.getState();
    const policy = policyOf(usePage.getState().policy);
    return `${JSON.stringify({ adapter, policy, peaks, decisions, diagnostics }, null, 2)}\n`;
  };
  return (
    <Menu label="Download" icon={<Download />}>
      <MenuItem onSelect={() => download(name, 'csv', csvOf(decisions, adapter))}>
        CSV <small>a row for each candidate</small>
      </MenuItem>
      <MenuItem onSelect={() => download(name, 'json', json())}>
        JSON <small>decisions, policy and adapter</small>
      </MenuItem>
    </Menu>
  );
}
