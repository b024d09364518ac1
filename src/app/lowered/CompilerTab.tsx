import { Tabs } from 'radix-ui';
import { lazy, type JSX } from 'react';
import { WEBGPU } from '../../contract/vocabulary.ts';
import { Choices, VariantPicker } from '../results/Choices.tsx';
import { showPanel, usePage } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { TABS, type PanelName } from '../session/tabs.ts';
import { useJob } from '../session/useJob.ts';
import { Deferred } from '../ui/Deferred.tsx';

const PANELS = {
  Lowered: lazy(() => import('./LoweredPanel.tsx')),
  Specializations: lazy(() => import('../specializations/SpecializationsPanel.tsx')),
  Layout: lazy(() => import('../layout/LayoutPanel.tsx')),
  Resolved: lazy(() => import('../resolved/ResolvedPanel.tsx')),
  Registry: lazy(() => import('../registry/RegistryPanel.tsx')),
};

/** The registry has something to rank where there are several sections or variants, another backend, or a ledger. */
function useHasRegistry(): boolean {
  const sections = useJob({ query: 'sections', args: [] }).data ?? [];
  const hasRivals = useSession(({ outline }) => outline?.kernels.some(({ variants }) => variants.length > 1));
  const isWanted = usePage(({ ledger, panel }) => ledger !== null || panel === 'Registry');
  const isForeign = sections.some(({ backend, records }) => backend !== WEBGPU && records > 0);
  return isWanted || hasRivals || isForeign || sections.length > 1;
}

export default function CompilerTab(): JSX.Element {
  const shown = usePage(({ panel }) => panel);
  const hasRegistry = useHasRegistry();
  const names = TABS.Compiler.filter((name) => name !== 'Registry' || hasRegistry);
  return (
    <Tabs.Root className="pane-body" value={shown} onValueChange={(name) => showPanel(name as PanelName)}>
      <Tabs.List className="subtabs compiler-tabs" aria-label="Compiler panels">
        {names.map((name) => (
          <Tabs.Trigger key={name} value={name}>
            {name}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {names.map((name) => {
        const Panel = PANELS[name];
        return (
          <Tabs.Content key={name} value={name} className="pane-body" tabIndex={-1}>
            {name === 'Layout' && <Choices />}
            {name === 'Specializations' && (
              <Choices>
                <VariantPicker />
              </Choices>
            )}
            <Deferred what={`the ${name} panel`}>
              <Panel />
            </Deferred>
          </Tabs.Content>
        );
      })}
    </Tabs.Root>
  );
}
