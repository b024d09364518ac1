// One bar, a row for each variant, and then the panel that has the rest of the room.
import './results.css';
import { Tabs } from 'radix-ui';
import { lazy, useState, type CSSProperties, type JSX } from 'react';
import { showPanel, usePage } from '../session/page.ts';
import { kernelOf, useSession } from '../session/store.ts';
import type { PanelName } from '../session/tabs.ts';
import { variantsOf } from '../session/variant.ts';
import { EMBEDDED } from '../share/link-state.ts';
import { Deferred } from '../ui/Deferred.tsx';
import { Poster } from '../welcome/Poster.tsx';
import { Choices } from './Choices.tsx';
import { Footnotes } from './Footnotes.tsx';
import { ResultList } from './ResultList.tsx';

const Sliders = lazy(() => import('../inputs/Sliders.tsx'));
const PlayView = lazy(() => import('../play/PlayView.tsx'));
const Outputs = lazy(() => import('../heatmap/Outputs.tsx'));
const InputsPanel = lazy(() => import('../inputs/InputsPanel.tsx'));
const CheckPanel = lazy(() => import('../check/CheckPanel.tsx'));
const Verdicts = lazy(() => import('../check/Verdicts.tsx'));

const PANELS = { Output: Outputs, Inputs: InputsPanel, Check: CheckPanel };

/** A contract with a passing typo has no kernel, and its last one plays on. */
function usePlays(): boolean {
  const plays = useSession(
    (session) => session.heldReason === null && (kernelOf(session)?.plays ?? session.play.opened),
  );
  return usePage(({ adapter }) => adapter !== undefined && !adapter.simulator) && plays;
}

export function ResultsTab(): JSX.Element {
  const plays = usePlays();
  const outlined = useSession(({ outline }) => outline !== null);
  const count = useSession((session) => variantsOf(session).length);
  const [bar, setBar] = useState<HTMLElement | null>(null);
  const names: PanelName[] = [
    ...(plays ? (['Results'] as const) : []),
    'Output',
    ...(EMBEDDED ? [] : (['Inputs', 'Check'] as const)),
  ];
  const shown = usePage(({ panel }) => (names.includes(panel) ? panel : names[0]!));
  // The first panel has one name, so that a project that plays opens on its frames after one that does not.
  const show = (name: string): void => showPanel(name === names[0] ? 'Results' : (name as PanelName));
  return (
    <div className="scroll results" tabIndex={-1}>
      <Choices>
        <div ref={setBar} className="bar-controls" />
        {outlined && !plays && (
          <Deferred what="the sliders" quiet>
            <Sliders />
          </Deferred>
        )}
      </Choices>
      <div className="result-rows" style={{ '--rows': count } as CSSProperties}>
        <Deferred what="the verdicts">{shown === 'Check' ? <Verdicts /> : <ResultList />}</Deferred>
      </div>
      <Tabs.Root className="views" value={shown} onValueChange={show}>
        <Tabs.List className="subtabs" aria-label="Results panels">
          {names.map((name) => (
            <Tabs.Trigger key={name} value={name}>
              {name === 'Results' ? 'Frames' : name}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {plays && (
          // It stays while another panel is shown, since its controls are in the bar.
          <Tabs.Content value="Results" className="view" tabIndex={-1} forceMount hidden={shown !== 'Results'}>
            <Deferred what="the player">
              <PlayView bar={bar} />
            </Deferred>
          </Tabs.Content>
        )}
        {Object.entries(PANELS).map(([name, Panel]) => (
          <Tabs.Content key={name} value={name} className="view" tabIndex={-1}>
            <Deferred what={`the ${name} panel`}>{outlined && <Panel />}</Deferred>
          </Tabs.Content>
        ))}
        {shown === names[0] && <Poster plays={plays} />}
      </Tabs.Root>
      <Footnotes />
    </div>
  );
}
