import './App.css';
import { lazy, useEffect, useState, type JSX, type ReactNode } from 'react';
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels';
import { FilesPane } from './files/FilesPane.tsx';
import { Header } from './header/Header.tsx';
import { Notices } from './notices/Notices.tsx';
import { Panels } from './Panels.tsx';
import { Problems } from './problems/Problems.tsx';
import { useSession } from './session/store.ts';
import { Deferred } from './ui/Deferred.tsx';
import { useIsNarrow } from './ui/room.ts';
import { Welcome } from './welcome/Welcome.tsx';
import { glanceAt } from './workspace/glance.ts';
import { useWelcome } from './workspace/open.ts';

const LessonPane = lazy(() => import('./lessons/LessonPane.tsx'));

/**
 * The files beside what comes of them, or on a narrow screen above it. A lesson has a column before both. The editor has
 * one place in the tree with or without a lesson, so it keeps its cursor and its history.
 */
export function Split({ files, children }: { files: ReactNode; children: ReactNode }): JSX.Element {
  const narrow = useIsNarrow();
  const plays = useSession(({ play }) => play.opened);
  const contract = useSession(({ project }) => glanceAt(project).lesson);
  const session = useSession(({ id }) => id);
  const editor = usePanelRef();
  // On a phone, frames need the room more than the code does, and most of all on a first visit.
  const stacked = useWelcome() ? '20%' : plays ? '27%' : '38%';
  const size = narrow ? stacked : contract === undefined ? '50%' : '56%';
  const [defaultSize] = useState(size);
  useEffect(() => editor.current?.resize(size), [editor, size]);
  return (
    <div className="with-lesson">
      {contract !== undefined && (
        <Deferred what="the lesson">
          <LessonPane key={session} contract={contract} />
        </Deferred>
      )}
      <Group className="split" orientation={narrow ? 'vertical' : 'horizontal'}>
        <Panel panelRef={editor} defaultSize={defaultSize} minSize="15%">
          {files}
        </Panel>
        <Separator className="splitter" aria-label="Resize the editor" />
        <Panel minSize="20%">{children}</Panel>
      </Group>
    </div>
  );
}

export function App(): JSX.Element {
  return (
    <div className="app">
      <Header />
      <main>
        <Welcome />
        <Notices />
        <Split files={<FilesPane />}>
          <Panels />
        </Split>
      </main>
      <Problems />
    </div>
  );
}
