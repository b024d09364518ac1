import './lessons.css';
import { Check, FilePlus, Pencil } from 'lucide-react';
import type { JSX } from 'react';
import { Menu, MenuItem, MenuRule } from '../ui/Menu.tsx';
import { writeLesson } from './template.ts';
import { COURSE, openLesson, type BuiltIn } from './course.ts';
import { useProgress } from './progress.ts';

function Item({ lesson }: { lesson: BuiltIn }): JSX.Element {
  const solved = useProgress(lesson.id, 'solved');
  const started = useProgress(lesson.id, 'work') !== undefined;
  return (
    <MenuItem onSelect={() => openLesson(lesson)}>
      {solved ? <Check className="good" /> : started ? <Pencil /> : <span className="lucide" />}
      <span className="lesson-number">{lesson.number}</span> <span className="clipped">{lesson.title}</span>{' '}
      <small>{solved ? 'solved' : started && 'started'}</small>
    </MenuItem>
  );
}

export function LessonsMenu(): JSX.Element {
  return (
    <Menu label="Learn">
      {COURSE.map((lesson) => (
        <Item key={lesson.id} lesson={lesson} />
      ))}
      <MenuRule />
      <MenuItem onSelect={writeLesson}>
        <FilePlus />
        Write a lesson
      </MenuItem>
    </Menu>
  );
}
