// What the tabs need to know of a project before the core has loaded, and while its contract has a mistake. The YAML is
// only scanned, since its parser is no part of the first paint. A wrong guess costs no more than which tab shows.
import { contractsOf, kindOf, resolvePath, type Project } from '../../base/project.ts';
import { outlineMarkdown } from '../../contract/markdown.ts';

export interface Glance {
  /** The contract that has a `lesson`. */
  lesson?: string;
  /** The file that its student edits, or else the first variant's. */
  start?: string;
  /** The lesson's solution. */
  solution?: string;
}

function blocksOf(project: Project, contract: string): string[] {
  return outlineMarkdown(contract, project.get(contract) as string).blocks.map(({ text }) =>
    text.replace(/(^|\s)#.*/g, '$1'),
  );
}

/** The first of the project's files that `yaml` names under `key`. */
function fileUnder(key: string, yaml: string, contract: string, project: Project): string | undefined {
  const named = new RegExp(`\\b${key}["']?:\\s+["']?(\\S[^\\n,]{0,254}?\\.w[ge]sl)`, 'gi');
  for (const [, written] of yaml.matchAll(named)) {
    const path = resolvePath(contract, written!);
    if (path !== undefined && project.has(path)) return path;
  }
  return undefined;
}

function look(project: Project): Glance {
  const contracts = contractsOf(project);
  for (const lesson of contracts.filter((path) => (project.get(path) as string).includes('lesson:'))) {
    const yaml = blocksOf(project, lesson).find((block) => /^lesson:/m.test(block));
    if (yaml === undefined) continue;
    const [edit, entry, solution] = ['edit', 'entry_point', 'solution'].map((key) =>
      fileUnder(key, yaml, lesson, project),
    );
    const start = edit ?? entry;
    return { lesson, start, solution: solution === start ? undefined : solution };
  }
  const [first] = contracts;
  return { start: first && fileUnder('entry_point', blocksOf(project, first).join('\n'), first, project) };
}

let last: { project: Project; glance: Glance } | undefined;

function readsAlike(now: Project, before: Project): boolean {
  if (now.size !== before.size) return false;
  for (const [path, content] of now) {
    if (before.get(path) !== content && (!before.has(path) || kindOf(path) === 'contract')) return false;
  }
  return true;
}

/** It is the same object until a contract or the list of files changes, so a keystroke in a kernel scans nothing. */
export function glanceAt(project: Project): Glance {
  if (last?.project !== project) {
    last = { project, glance: last && readsAlike(project, last.project) ? last.glance : look(project) };
  }
  return last.glance;
}
