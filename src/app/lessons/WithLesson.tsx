import { lazy, type JSX, type ReactNode } from 'react';
import { Group, Panel } from 'react-resizable-panels';
import { kindOf, type Project } from '../../base/project.ts';
import { outline } from '../../contract/markdown.ts';
import { Deferred } from '../ui/Deferred.tsx';
import { useWorkspace } from '../workspace/store.ts';

const LessonPane = lazy(() => import('./LessonPane.tsx'));

/** By its text alone, so that the lesson stays on screen while its contract has a mistake. */
function lessonFile(project: Project): string | undefined {
  const paths = [...project].flatMap(([path, text]) => {
    if (kindOf(path) !== 'contract' || typeof text !== 'string' || !text.includes('\nlesson:')) return [];
    return outline(path, text).blocks.some((block) => /^lesson:/m.test(block.text)) ? path : [];
  });
  return paths.sort()[0];
}

/** The editor has one place in the tree with or without a lesson, so it keeps its cursor and its history. */
export function WithLesson({ children }: { children: ReactNode }): JSX.Element {
  const file = useWorkspace(({ project }) => lessonFile(project));
  const opening = useWorkspace(({ opening }) => opening);
  return (
    <Group className="with-lesson" orientation="vertical">
      {file !== undefined && (
        <Deferred what="the lesson">
          <LessonPane key={opening} contract={file} />
        </Deferred>
      )}
      <Panel id="files" minSize="15%">
        {children}
      </Panel>
    </Group>
  );
}
