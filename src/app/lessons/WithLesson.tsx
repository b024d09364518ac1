import { lazy, type JSX, type ReactNode } from 'react';
import { Group, Panel } from 'react-resizable-panels';
import { useSession } from '../session/store.ts';
import { Deferred } from '../ui/Deferred.tsx';
import { glanceAt } from '../workspace/glance.ts';

const LessonPane = lazy(() => import('./LessonPane.tsx'));

/** The editor has one place in the tree with or without a lesson, so it keeps its cursor and its history. */
export function WithLesson({ children }: { children: ReactNode }): JSX.Element {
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
