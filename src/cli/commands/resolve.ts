import { counted } from '../../base/count.ts';
import type { Section } from '../../contract/resolve.ts';
import { resolveOne } from '../contracts.ts';
import type { CommandOutput } from '../output.ts';
import { table, tally, type Column } from '../terminal.ts';

const STYLES = { resolved: 'green', 'describe-only': 'dim', rejected: 'red' } as const;
const COLUMNS: Column<Section>[] = [
  { title: 'outcome', cell: ({ outcome }) => outcome, style: ({ outcome }) => STYLES[outcome] },
  { title: 'kernel', cell: ({ kernel }) => kernel ?? '' },
  { title: 'backend', cell: ({ records }) => records[0]?.backend ?? '' },
  { title: 'records', cell: ({ records }) => String(records.length), numeric: true },
  { title: 'where', cell: ({ file, line }) => `${file}:${line}` },
];

export function resolve(paths: string[]): CommandOutput {
  const all = paths.map(resolveOne);
  const sections = all.flatMap((one) => one.sections);
  const summary = `${counted(sections.length, 'section')}: ${tally(sections, 'outcome', Object.keys(STYLES))}`;
  return {
    document: { sections },
    lines: () => (sections.length > 0 ? [...table(COLUMNS, sections), '', summary] : ['No sections.']),
    diagnostics: all.flatMap((one) => one.diagnostics),
    failed: sections.some(({ outcome }) => outcome === 'rejected'),
  };
}
