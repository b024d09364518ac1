import { Download } from 'lucide-react';
import type { JSX } from 'react';
import { useRun } from '../runs/store.ts';
import { usePolicyChanges } from '../storage/policy.ts';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { policyOf } from '../worker/policy.ts';
import { download } from './download.ts';
import { csvOf, type Exported } from './export.ts';
import type { Sheet } from './sheets.ts';
import { useTuning } from './store.ts';

export function ExportMenu({ sheets }: { sheets: Sheet[] }): JSX.Element | null {
  const adapter = useRun(({ adapter }) => adapter);
  const decisions = sheets.flatMap(({ found, outdated }): Exported[] =>
    found?.search ? [{ ...found, outdated }] : [],
  );
  if (!adapter || decisions.length === 0) return null;
  const name = [decisions[0]!.kernel, 'tuning'];
  const json = (): string => {
    const { peaks = null, diagnostics } = useTuning.getState();
    const policy = policyOf(usePolicyChanges.getState());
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
