import { GraduationCap } from 'lucide-react';
import { lazy, type JSX } from 'react';
import { Deferred } from '../ui/Deferred.tsx';
import { Menu } from '../ui/Menu.tsx';

const LessonItems = lazy(() => import('./LessonItems.tsx'));

export function LessonsMenu(): JSX.Element {
  return (
    <Menu label="Lessons" icon={<GraduationCap />}>
      <Deferred what="the lessons">
        <LessonItems />
      </Deferred>
    </Menu>
  );
}
