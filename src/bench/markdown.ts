// A report as Markdown, for an issue or a post.
import { code, row } from '../share/markdown.ts';
import type { Cell } from './cells.ts';
import type { Reports } from './link.ts';
import { sheetOf } from './sheet.ts';

const cellText = ({ text, foreign }: Cell): string => (foreign ? code(text) : text);

/** One report, or two side by side. It ends with their `link`, if that is given. */
export function reportMarkdown(reports: Reports, link?: string): string {
  const { sides, facts, warnings, columns, rows, notes } = sheetOf(reports);
  const titles = reports.map((_, side) => sides[side] ?? '');
  const blocks = [
    [
      row(['Assay benchmark', ...titles]),
      `|---${'|---'.repeat(reports.length)}|`,
      ...facts.map(([label, cells]) => row([label, ...cells.map(cellText)])),
    ],
    ...warnings.map(({ text }) => [`**${text}**`]),
    [
      row(columns.map(({ title }) => title)),
      `|${columns.map(({ numeric }) => (numeric ? '--:' : '---')).join('|')}|`,
      ...rows.map((cells) => row(cells.map(cellText))),
    ],
    notes.map(({ text }) => `- ${text}`),
    link === undefined ? [] : [`[Open this report in Assay](<${link}>)`],
  ];
  return `${blocks.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}
