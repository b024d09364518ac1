// Takes back one change to a project, and keeps the edits made since: a three-way merge, by lines.
import { diffLines } from 'diff';
import type { FileContent, Project } from '../../base/project.ts';

export interface ProjectChange {
  before: Project;
  after: Project;
}

/** Puts `text` in place of a range of characters. */
interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Comparing takes time as the square of the lines that differ. Texts further apart count as replaced whole. */
const MAX_CHANGED_LINES = 2000;

function editsBetween(from: string, to: string): Edit[] {
  const parts = diffLines(from, to, { maxEditLength: MAX_CHANGED_LINES });
  if (!parts) return [{ start: 0, end: from.length, text: to }];
  const edits: Edit[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    if ((added || removed) && edits.at(-1)?.end !== at) edits.push({ start: at, end: at, text: '' });
    if (added) edits.at(-1)!.text += value;
    else at += value.length;
    if (removed) edits.at(-1)!.end = at;
  }
  return edits;
}

/** Undefined where both have changed the same line of `base`. */
function merge(base: string, ours: string, theirs: string): string | undefined {
  // Otherwise a line added at the end would count as a change to the one before it.
  const whole = `${base}\n`;
  const edits = [ours, theirs].flatMap((text) => editsBetween(whole, `${text}\n`));
  let merged = '';
  let at = 0;
  for (const { start, end, text } of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (start < at) return undefined;
    merged += whole.slice(at, start) + text;
    at = end;
  }
  return (merged + whole.slice(at)).slice(0, -1);
}

/** `conflicts` are the files in which later edits touch the change itself. `project` has those as they were before it. */
export function revert(now: Project, { before, after }: ProjectChange): { project: Project; conflicts: string[] } {
  const project = new Map(now);
  const conflicts: string[] = [];
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    const old = before.get(path);
    const changed = after.get(path);
    const present = now.get(path);
    if (old === changed || old === present) continue;
    let content: FileContent | undefined = old;
    if (present !== changed) {
      const isText = typeof old === 'string' && typeof changed === 'string' && typeof present === 'string';
      const merged = isText ? merge(changed, old, present) : undefined;
      if (merged === undefined) conflicts.push(path);
      else content = merged;
    }
    if (content === undefined) project.delete(path);
    else project.set(path, content);
  }
  return { project, conflicts };
}
