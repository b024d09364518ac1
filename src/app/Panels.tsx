import { Tabs } from 'radix-ui';
import { lazy, type JSX } from 'react';
import { showPanel, usePanel } from './panel.ts';
import { Choices } from './results/Choices.tsx';
import { ResultsPanel } from './results/ResultsPanel.tsx';
import { Deferred } from './ui/Deferred.tsx';

const PANELS = [
  { name: 'Results', Panel: ResultsPanel, choices: true },
  { name: 'Inputs', Panel: lazy(() => import('./inputs/InputsPanel.tsx')), choices: true },
  { name: 'Check', Panel: lazy(() => import('./check/CheckPanel.tsx')), choices: true },
  { name: 'Threads', Panel: lazy(() => import('./threads/ThreadsPanel.tsx')), choices: true },
  { name: 'Tuning', Panel: lazy(() => import('./tuning/TuningPanel.tsx')), choices: true },
  { name: 'Lowered', Panel: lazy(() => import('./lowered/LoweredPanel.tsx')), choices: true },
  { name: 'Specializations', Panel: lazy(() => import('./specializations/SpecializationsPanel.tsx')), choices: true },
  { name: 'Layout', Panel: lazy(() => import('./layout/LayoutPanel.tsx')), choices: true },
  { name: 'Resolved', Panel: lazy(() => import('./resolved/ResolvedPanel.tsx')), choices: false },
  { name: 'Registry', Panel: lazy(() => import('./registry/RegistryPanel.tsx')), choices: false },
  { name: 'About', Panel: lazy(() => import('./about/AboutPanel.tsx')), choices: false },
];

export function Panels(): JSX.Element {
  const shown = usePanel();
  return (
    <Tabs.Root className="pane" value={shown} onValueChange={showPanel}>
      <div className="tab-bar">
        <Tabs.List className="tabs" aria-label="Panels">
          {PANELS.map(({ name }) => (
            <Tabs.Trigger key={name} value={name} className="tab">
              {name}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
      </div>
      {PANELS.map(({ name, Panel, choices }) => (
        <Tabs.Content key={name} value={name} className="pane-body" tabIndex={-1}>
          {choices && <Choices />}
          <Deferred what={`the ${name} panel`}>
            <Panel />
          </Deferred>
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
