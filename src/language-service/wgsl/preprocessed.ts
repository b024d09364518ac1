// A shader as the preprocessor sees it for the variant and case on screen.
import { startOf } from '../../base/diagnostic.ts';
import { capture } from '../../base/outcome.ts';
import { settingsOf } from '../../plan/lowering.ts';
import type { Inactive } from '../../wgsl/preprocess/branches.ts';
import { Notes } from '../../wgsl/preprocess/notes.ts';
import { preprocess } from '../../wgsl/preprocess/preprocess.ts';
import { isRepeated, mentionsOf, type Mention } from '../contract/mentions.ts';
import { child, lineage } from '../contract/tree.ts';
import type { CursorQuery } from '../types.ts';
import { userOf } from '../users.ts';
import { environmentOf } from './environment.ts';

/** Each try preprocesses a whole shader. */
const MOST_TRIED = 16;

export interface Reading {
  notes: Notes;
  /** Reads on from "for": "`tiled` in the case `small`". Null where no variant is known to preprocess the file. */
  subject: string | null;
}

function readAs(query: CursorQuery, mention: Mention): Reading | undefined {
  const user = userOf(query, mention);
  const provided = user && capture(() => environmentOf(user, isRepeated(mention.step), query.chosen));
  if (!provided?.ok) return undefined;
  const { environment, stepScope } = provided.value;
  const files = mention.roots.map((path) => ({ path, span: startOf(path) }));
  const { notes } = preprocess(query.project, files, settingsOf(user!.step, user!.variant, environment));
  return { notes, subject: `\`${user!.variant.name}\` in the case \`${stepScope.workload.case.name}\`` };
}

/** For the first of `mentions` that takes the file in, or else for the file alone. */
export function readingOf(query: CursorQuery, mentions: Mention[]): Reading {
  const { project, file } = query;
  const paths = [file, ...mentions.flatMap(({ files }) => files)];
  const hasDefines = mentions.some(({ step }) => lineage(step).some((node) => child(node, 'defines')));
  // Most projects have nothing to preprocess, and this is asked at each keystroke.
  if (!hasDefines && !paths.some((path) => /#(?!\d)|@if/.test(String(project.get(path)))))
    return { notes: new Notes(), subject: null };
  for (const mention of mentions.slice(0, MOST_TRIED)) {
    const reading = readAs(query, mention);
    if (reading?.notes.files.has(file)) return reading;
  }
  const settings = { contract: mentions[0]?.contract ?? file, defines: new Map() };
  return { notes: preprocess(project, [{ path: file, span: startOf(file) }], settings).notes, subject: null };
}

/** The lines of a file that its conditions leave out, and for what. Null where nothing says how it is compiled. */
export function inactiveLines(query: CursorQuery): { lines: Inactive[]; subject: string } | null {
  const { notes, subject } = readingOf(query, mentionsOf(query));
  return subject === null ? null : { lines: notes.inactive.filter(({ file }) => file === query.file), subject };
}
