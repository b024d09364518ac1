import './App.css';
import { useSyncExternalStore, type JSX } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { FilesPane } from './files/FilesPane.tsx';
import { Header } from './header/Header.tsx';
import { WithLesson } from './lessons/WithLesson.tsx';
import { Notices } from './notices/Notices.tsx';
import { Panels } from './Panels.tsx';
import { Problems } from './problems/Problems.tsx';

const NARROW = matchMedia('(max-width: 760px)');

function watchWidth(onChange: () => void): () => void {
  NARROW.addEventListener('change', onChange);
  return () => NARROW.removeEventListener('change', onChange);
}

export function App(): JSX.Element {
  const narrow = useSyncExternalStore(watchWidth, () => NARROW.matches);
  return (
    <div className="app">
      <Header />
      <main>
        <Notices />
        <Group className="split" orientation={narrow ? 'vertical' : 'horizontal'}>
          <Panel defaultSize={narrow ? '38%' : '50%'} minSize="15%">
            <WithLesson>
              <FilesPane />
            </WithLesson>
          </Panel>
          <Separator className="splitter" aria-label="Resize the editor" />
          <Panel minSize="20%">
            <Panels />
          </Panel>
        </Group>
      </main>
      <Problems />
    </div>
  );
}
