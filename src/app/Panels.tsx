import { Tabs } from 'radix-ui';
import { lazy, type ComponentType, type JSX } from 'react';
import { Choices } from './results/Choices.tsx';
import { NoTuning } from './results/NoWebGpu.tsx';
import { ResultsPanel } from './results/ResultsPanel.tsx';
import { PANEL_GROUPS, showPanel, usePage, type PanelName } from './session/page.ts';
import { useSession } from './session/store.ts';
import { Deferred } from './ui/Deferred.tsx';

const PANELS: Record<PanelName, { Panel: ComponentType; choices: boolean }> = {
  Results: { Panel: ResultsPanel, choices: true },
  Inputs: { Panel: lazy(() => import('./inputs/InputsPanel.tsx')), choices: true },
  Check: { Panel: lazy(() => import('./check/CheckPanel.tsx')), choices: true },
  Debug: { Panel: lazy(() => import('./debug/DebugPanel.tsx')), choices: true },
  Tuning: { Panel: lazy(() => import('./tuning/TuningPanel.tsx')), choices: true },
  Lowered: { Panel: lazy(() => import('./lowered/LoweredPanel.tsx')), choices: true },
  Specializations: { Panel: lazy(() => import('./specializations/SpecializationsPanel.tsx')), choices: true },
  Layout: { Panel: lazy(() => import('./layout/LayoutPanel.tsx')), choices: true },
  Resolved: { Panel: lazy(() => import('./resolved/ResolvedPanel.tsx')), choices: false },
  Registry: { Panel: lazy(() => import('./registry/RegistryPanel.tsx')), choices: false },
  About: { Panel: lazy(() => import('./about/AboutPanel.tsx')), choices: false },
};

export function Panels(): JSX.Element {
  const shown = usePage(({ panel }) => panel);
  const simulated = usePage(({ adapter }) => adapter?.simulator);
  const session = useSession(({ id }) => id);
  return (
    <Tabs.Root className="pane" value={shown} onValueChange={showPanel}>
      <Tabs.List className="panel-tabs" aria-label="Panels">
        {PANEL_GROUPS.map((names) => (
          <div key={names[0]}>
            {names.map((name) => (
              <Tabs.Trigger key={name} value={name} className="tab">
                {name}
              </Tabs.Trigger>
            ))}
          </div>
        ))}
      </Tabs.List>
      {Object.entries(PANELS).map(([name, { Panel, choices }]) => (
        <Tabs.Content key={name} value={name} className="pane-body" tabIndex={-1}>
          {choices && <Choices />}
          <Deferred what={`the ${name} panel`}>
            {/* A panel about the chosen case starts afresh with each project. */}
            {simulated && name === 'Tuning' ? <NoTuning /> : <Panel key={choices ? session : null} />}
          </Deferred>
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
