// Finds a project's lesson, and puts together the files that are graded.
import { isMap, parseDocument } from 'yaml';
import { digest, digestData } from '../base/digest.ts';
import { kindOf, type FileContent, type Project } from '../base/project.ts';
import type { Kernel, Lesson } from '../contract/kernel.ts';
import { outlineMarkdown } from '../contract/markdown.ts';
import { resolveProject } from '../contract/resolve.ts';
import { partsOf, type Part } from './goal.ts';

/** As much of a lesson as the screen needs. */
export interface LessonOutline {
  id: string;
  edit: string;
  solution: string | null;
  hints: string[];
  parts: Part[];
  /** A line `DIGEST PATH` for each file that sets the goal. Browsers store it, so its form must stay. */
  fingerprint: string;
}

/** A project has one lesson: the first. */
export function lessonOf(project: Project): { kernel: Kernel; lesson: Lesson } | undefined {
  const kernel = resolveProject(project).kernels.find(({ lesson }) => lesson);
  return kernel && { kernel, lesson: kernel.lesson! };
}

/** A digest of what in a file bears on a grade. Line endings do not, nor does a contract's prose. */
export function gradedIn(path: string, content: FileContent = '', reduce = (block: string): string => block): string {
  if (typeof content !== 'string') return digest(content);
  const text = content.replaceAll('\r\n', '\n');
  if (kindOf(path) !== 'contract') return digest(text);
  const { frontMatter, blocks } = outlineMarkdown(path, text);
  return digestData([frontMatter, ...blocks].map((one) => (typeof one === 'string' ? one : reduce(one.text))));
}

/** The page writes these as a student tries things out: with a slider, a dropped file, a shrunk case or a tuning. */
const TRIED_KEYS = ['cases', 'chosen'];

export function withoutTriedKeys(block: string): string {
  const { contents, errors } = parseDocument(block);
  if (errors.length > 0 || !isMap(contents)) return block;
  for (const key of TRIED_KEYS) contents.delete(key as never);
  return String(contents);
}

export function outlineLesson(project: Project): LessonOutline | null {
  const lesson = lessonOf(project)?.lesson;
  if (!lesson) return null;
  const { id, edit, solution, hints } = lesson;
  const fingerprint = [...project.keys()]
    .filter((path) => path !== edit && path !== solution?.path)
    .sort()
    .map((path) => `${gradedIn(path, project.get(path))} ${path}`)
    .join('\n');
  return { id, edit, solution: solution?.path ?? null, hints, parts: partsOf(lesson), fingerprint };
}

/** The lesson's files, with `work`'s file `from` as the one that is edited. */
export function handedIn(files: Project, { edit }: Lesson, work: Project, from: string): Project {
  const project = new Map(files);
  if (work.has(from)) project.set(edit, work.get(from)!);
  else project.delete(edit);
  return project;
}
