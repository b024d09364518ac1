import * as Plot from '@observablehq/plot';
import { useMemo, type JSX } from 'react';
import { formatNumber } from '../../../base/count.ts';
import { STATUSES } from '../../../tune/types.ts';
import { describe, isTimed, type Standing, type Timed } from '../standing.ts';
import { Chart, type ChartProps } from './Chart.tsx';
import { dots, FONT, framed, logScale, looksOf, plain, shortened, type Canvas, type Look } from './frame.ts';

/** The most candidates that each get a named row, and the most among which untried ones are still drawn. */
const MOST = { named: 32, withUntried: 400 };

/** The width of the strip for those without a time. */
const STRIP = 56;

const scaled = (end: 'lowNs' | 'highNs') => (one: Timed) => one.slowdown * (one[end] / one.medianNs || 1);

function draw(canvas: Canvas, standings: Standing[], decided: boolean): SVGSVGElement {
  const looks = looksOf(canvas.inks);
  const rows =
    standings.length > MOST.withUntried ? standings.filter(({ status }) => status !== 'not-tried') : standings;
  const ranks = new Map(rows.map((one, i) => [one, i + 1]));
  const y = (one: Standing): number => ranks.get(one)!;
  const timed = rows.filter(isTimed);
  const named = rows.length <= MOST.named;
  const letters = Math.min(Math.max(...rows.slice(0, MOST.named).map(({ id }) => id.length)), canvas.width / 16) | 0;
  const strip = timed.length < rows.length ? STRIP : 0;
  const small = rows.length > 100 ? { r: 2, strokeWidth: 0.9 } : {};
  const statuses = STATUSES.map((status) => [status, standings.filter((one) => one.status === status)] as const);
  const legend = statuses.flatMap(([status, { length }]): [string, Look][] =>
    length > 0 ? [[`${formatNumber(length)} ${status}`, looks[status]]] : [],
  );
  if (timed.some(({ best }) => best)) legend.unshift([decided ? 'winner' : 'best so far', looks.best]);
  const extent = [1, ...timed.map(scaled('lowNs')), ...timed.map(scaled('highNs'))];
  return framed(canvas, legend, {
    height: named ? 62 + 16 * rows.length : 340,
    marginLeft: named ? 14 + letters * FONT.charWidth : undefined,
    marginTop: named && !strip ? 8 : undefined,
    marginRight: 20 + strip,
    x: { ...logScale(extent, (ratio) => `${plain(ratio)}×`, canvas.width / 90), label: 'time over the best' },
    y: {
      domain: [rows.length + 0.6, 0.4],
      ...(named
        ? {
            ticks: [...ranks.values()],
            tickFormat: (rank: number) => shortened(rows[rank - 1]!.id, letters),
            tickSize: 0,
            grid: true,
          }
        : { label: 'rank', tickFormat: 'd', ticks: 6, inset: 6 }),
    },
    marks: [
      Plot.ruleY(timed, {
        y,
        x1: scaled('lowNs'),
        x2: scaled('highNs'),
        stroke: (one: Timed) => looks[one.status].stroke,
      }),
      ...statuses.map(([status, all]) => [
        dots(all.filter(isTimed), looks[status], { x: 'slowdown', y, title: describe, ...small }),
        dots(
          all.filter((one) => !isTimed(one) && ranks.has(one)),
          looks[status],
          // Each status has a column, so that a few wrong ones are not lost among many untried.
          { frameAnchor: 'right', dx: { wrong: 22, error: 38 }[status as string] ?? 54, y, title: describe },
        ),
      ]),
      dots(
        timed.filter(({ best }) => best),
        looks.best,
        { x: 'slowdown', y },
      ),
      strip > 0 ? Plot.text(['no time'], { frameAnchor: 'top-right', dx: STRIP + 4, dy: -16 }) : null,
    ],
  });
}

export function Ranking({ sheet, standings }: ChartProps): JSX.Element {
  const decided = sheet.found !== null;
  const drawing = useMemo(
    () =>
      standings.some(({ status }) => status !== 'not-tried')
        ? (canvas: Canvas) => draw(canvas, standings, decided)
        : 'No candidate has been tried. Each variant is one, times each combination of its `tune` values.',
    [standings, decided],
  );
  const caption =
    `${decided ? 'From paired samples' : 'From medians, until the search ends'}. A line spans the interval that holds ` +
    'the median. A pruned candidate is right, and so slow that it got few samples.';
  return <Chart title="Every candidate" sheet={sheet} draw={drawing} caption={caption} />;
}
