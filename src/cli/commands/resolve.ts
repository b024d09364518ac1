import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { resolveContract, resolveProject } from '../../contract/resolve.ts';
import { isContract, LazyFolder, loadFolder } from '../folder.ts';
import { CannotStart, type Output } from '../output.ts';
import { userPath } from '../paths.ts';
import { counted, table, tally, type Column } from '../terminal.ts';

type Resolved = Pick<ReturnType<typeof resolveProject>, 'sections' | 'diagnostics'>;
type Section = Resolved['sections'][number];

const STYLES = { resolved: 'green', 'describe-only': 'dim', rejected: 'red' } as const;
const COLUMNS: Column<Section>[] = [
  { title: 'outcome', cell: ({ outcome }) => outcome, style: ({ outcome }) => STYLES[outcome] },
  { title: 'kernel', cell: ({ kernel }) => kernel ?? '' },
  { title: 'backend', cell: ({ records }) => records[0]?.backend ?? '' },
  { title: 'records', cell: ({ records }) => String(records.length), numeric: true },
  { title: 'where', cell: ({ file, line }) => `${file}:${line}` },
];

function within(folder: string, { sections, diagnostics }: Resolved): Resolved {
  const placed = <Item extends { file: string }>(item: Item): Item => ({ ...item, file: join(folder, item.file) });
  return { sections: sections.map(placed), diagnostics: diagnostics.map(placed) };
}

function resolveFolder(folder: string): Resolved {
  const { project, diagnostics: skipped } = loadFolder(folder);
  const { sections, diagnostics } = resolveProject(project);
  return within(folder, { sections, diagnostics: [...skipped, ...diagnostics] });
}

/** The file's own folder is taken for its project. */
function resolveFile(path: string): Resolved {
  const [folder, name] = [dirname(path), basename(path)];
  const project = new LazyFolder(folder);
  if (isContract(name) && project.has(name)) return within(folder, resolveContract(name, project));
  const message = `\`${path}\` is not a contract: a plain file, not hidden, with a name that ends in .fkc.md.`;
  throw new CannotStart('usage', message, path);
}

function resolveOne(path: string): Resolved {
  const stats = statSync(userPath(path), { throwIfNoEntry: false });
  if (!stats) throw new CannotStart('not-found', `There is no file or folder \`${path}\`.`, path);
  return stats.isDirectory() ? resolveFolder(path) : resolveFile(path);
}

function summary(sections: Section[]): string {
  const outcomes = sections.map(({ outcome }) => outcome);
  return `${counted(sections.length, 'section')}: ${tally(outcomes, Object.keys(STYLES))}`;
}

export function resolve(paths: string[]): Output {
  const all = paths.map(resolveOne);
  const sections = all.flatMap((one) => one.sections);
  return {
    document: { sections },
    lines: () => (sections.length > 0 ? [...table(COLUMNS, sections), '', summary(sections)] : ['No sections.']),
    diagnostics: all.flatMap((one) => one.diagnostics),
    failed: sections.some(({ outcome }) => outcome === 'rejected'),
  };
}
