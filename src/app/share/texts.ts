// Results as Markdown, for an issue or a post.
import type { KernelOutline } from '../../engine/queries/overview.ts';
import type { AdapterDetails } from '../../gpu/adapter.ts';
import { code, row } from '../../share/markdown.ts';
import { cachesText, formatRate, formatSpread, formatTime, speedupText } from '../../verify/format.ts';
import type { Result } from '../../verify/result.ts';
import { CLOCKS, configText, groupsOf, SOFTWARE } from '../results/words.ts';
import type { Row } from '../session/store.ts';

/** What Check has found wrong with a result that passed, in Assay's own words. */
type FaultOf = (result: Result) => string | undefined;

function cellsOf(result: Result, fault: string | undefined): string[] {
  const { variant, config, simulated, timing, gflops, gbps } = result;
  const name = code(`${variant} ${configText(Object.entries(config))}`.trim());
  const verdict = result.verdict + (simulated ? ' (simulated)' : '') + (fault ? `, but Check found ${fault}` : '');
  if (!timing) return [name, verdict, '', '', '', '', ''];
  const rates = [gflops, gbps].map((rate) => (rate === null ? '' : formatRate(rate)));
  return [name, verdict, formatTime(timing.medianNs), formatSpread(timing), ...rates, speedupText(result)];
}

/** A table for each case and key, since only its own rows compete. */
export function markdownOf(
  rows: Row[],
  kernel: KernelOutline,
  adapter: AdapterDetails,
  live: boolean,
  faultOf?: FaultOf,
): string {
  const tables = groupsOf(rows, kernel).map(([title, group]) =>
    [
      `${code(kernel.name)} on ${code(title)}\n`,
      row(['variant', 'verdict', 'median', 'spread', 'GFLOP/s', 'GB/s', 'speed-up']),
      '|---|---|--:|--:|--:|--:|--:|',
      ...group.map(({ result }) => row(cellsOf(result, faultOf?.(result)))),
    ].join('\n'),
  );
  const clock = rows.find(({ result }) => result.timing)?.result.timing?.clock;
  const caches = cachesText(rows.map(({ result }) => result));
  const notes = [
    `Run by Assay on ${code(adapter.name)}.`,
    clock && `Medians by ${CLOCKS[clock]}, with ${caches}${live ? ', sampled briefly' : ''}.`,
    adapter.software && !adapter.simulator && `**Software adapter.** ${SOFTWARE}`,
  ];
  return `${[...tables, notes.filter(Boolean).join(' ')].join('\n\n')}\n`;
}

function attribute(text: string): string {
  return text.replace(/[&"<>']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** The HTML that embeds a link which has no query. */
export function snippetOf(link: string, title: string): string {
  const [src, name] = [link.replace('#', '?embed#'), `${title}, in Assay`].map(attribute);
  return `<iframe title="${name}" width="100%" height="560" loading="lazy" style="border: 1px solid #8886" src="${src}"></iframe>`;
}
