// Finds a project's lesson, and puts together the files that are graded.
import type { Project } from '../base/project.ts';
import type { Kernel, Lesson } from '../contract/kernel.ts';
import { resolveProject } from '../contract/resolve.ts';
import { partsOf, type Part } from './goal.ts';

/** As much of a lesson as the screen needs. */
export interface LessonOutline {
  id: string;
  edit: string;
  solution: string | null;
  hints: string[];
  parts: Part[];
}

/** A project has one lesson: the first. */
export function lessonOf(project: Project): { kernel: Kernel; lesson: Lesson } | undefined {
  const kernel = resolveProject(project).kernels.find(({ lesson }) => lesson);
  return kernel && { kernel, lesson: kernel.lesson! };
}

export function outlineLesson(project: Project): LessonOutline | null {
  const lesson = lessonOf(project)?.lesson;
  if (!lesson) return null;
  const { id, edit, solution, hints } = lesson;
  return { id, edit, solution: solution?.path ?? null, hints, parts: partsOf(lesson) };
}

/** The lesson's files, with `work`'s file `from` as the one that is edited. */
export function handedIn(files: Project, { edit }: Lesson, work: Project, from: string): Project {
  const project = new Map(files);
  if (work.has(from)) project.set(edit, work.get(from)!);
  else project.delete(edit);
  return project;
}
