import './App.css';
import { lazy, useSyncExternalStore, type JSX, type ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { FilesPane } from './files/FilesPane.tsx';
import { Header } from './header/Header.tsx';
import { Notices } from './notices/Notices.tsx';
import { Panels } from './Panels.tsx';
import { Problems } from './problems/Problems.tsx';
import { useSession } from './session/store.ts';
import { Deferred } from './ui/Deferred.tsx';
import { glanceAt } from './workspace/glance.ts';

const NARROW = matchMedia('(max-width: 760px)');

function watchWidth(onChange: () => void): () => void {
  NARROW.addEventListener('change', onChange);
  return () => NARROW.removeEventListener('change', onChange);
}

/** The files beside what comes of them, or on a narrow screen above it. */
export function Split({ files, children }: { files: ReactNode; children: ReactNode }): JSX.Element {
  const narrow = useSyncExternalStore(watchWidth, () => NARROW.matches);
  return (
    <Group className="split" orientation={narrow ? 'vertical' : 'horizontal'}>
      <Panel defaultSize={narrow ? '42%' : '50%'} minSize="15%">
        {files}
      </Panel>
      <Separator className="splitter" aria-label="Resize the editor" />
      <Panel minSize="20%">{children}</Panel>
    </Group>
  );
}

const LessonPane = lazy(() => import('./lessons/LessonPane.tsx'));

/** The editor has one place in the tree with or without a lesson, so it keeps its cursor and its history. */
function WithLesson({ children }: { children: ReactNode }): JSX.Element {
  const file = useSession(({ project }) => glanceAt(project).lesson);
  const session = useSession(({ id }) => id);
  return (
    <Group className="with-lesson" orientation="vertical">
      {file !== undefined && (
        <Deferred what="the lesson">
          <LessonPane key={session} contract={file} />
        </Deferred>
      )}
      <Panel id="files" minSize="15%">
        {children}
      </Panel>
    </Group>
  );
}

export function App(): JSX.Element {
  return (
    <div className="app">
      <Header />
      <main>
        <Notices />
        <Split
          files={
            <WithLesson>
              <FilesPane />
            </WithLesson>
          }
        >
          <Panels />
        </Split>
      </main>
      <Problems />
    </div>
  );
}
