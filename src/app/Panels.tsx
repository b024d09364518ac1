import { Tabs } from 'radix-ui';
import { lazy, type JSX } from 'react';
import { Choices, VariantPicker } from './results/Choices.tsx';
import { NoTuning } from './results/NoWebGpu.tsx';
import { ResultsTab } from './results/ResultsTab.tsx';
import { RunStatus } from './results/RunStatus.tsx';
import { showTab, usePage } from './session/page.ts';
import { useSession } from './session/store.ts';
import { TAB_NAMES, tabOf, type TabName } from './session/tabs.ts';
import { Deferred } from './ui/Deferred.tsx';

const DebugPanel = lazy(() => import('./debug/DebugPanel.tsx'));
const TuningPanel = lazy(() => import('./tuning/TuningPanel.tsx'));
const CompilerTab = lazy(() => import('./lowered/CompilerTab.tsx'));

function DebugTab(): JSX.Element {
  return (
    <>
      <Choices>
        <VariantPicker />
      </Choices>
      <DebugPanel />
    </>
  );
}

function TuneTab(): JSX.Element {
  const simulated = usePage(({ adapter }) => adapter?.simulator);
  return (
    <>
      <Choices />
      {simulated ? <NoTuning /> : <TuningPanel />}
    </>
  );
}

const CONTENTS = { Results: ResultsTab, Debug: DebugTab, Tune: TuneTab, Compiler: CompilerTab };

export function Panels(): JSX.Element {
  const shown = usePage(({ panel }) => tabOf(panel));
  const session = useSession(({ id }) => id);
  return (
    <Tabs.Root className="pane" value={shown} onValueChange={(tab) => showTab(tab as TabName)}>
      <div className="panel-tabs">
        <Tabs.List aria-label="Panels">
          {TAB_NAMES.map((name) => (
            <Tabs.Trigger key={name} value={name} className="tab">
              {name}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <RunStatus />
      </div>
      {Object.entries(CONTENTS).map(([name, Content]) => (
        <Tabs.Content key={name} value={name} className="pane-body" tabIndex={-1}>
          <Deferred what={`the ${name} tab`}>
            <Content key={session} />
          </Deferred>
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
