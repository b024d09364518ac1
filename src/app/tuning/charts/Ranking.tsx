import * as Plot from '@observablehq/plot';
import { useMemo, type JSX } from 'react';
import { formatNumber } from '../../../base/count.ts';
import { STATUSES } from '../../../tune/types.ts';
import { describe, isTimed, type Ranked, type Timed } from '../ranking.ts';
import { Chart, type ChartProps } from './Chart.tsx';
import { dots, FONT, framed, logScale, looksOf, plain, shortened, type Canvas, type Look } from './frame.ts';

/** The most candidates that each get a named row. */
const MOST_NAMED = 32;

const RANKS = [1, 10, 25, 50, 100, 200, 500, 1000, 2000, 4000];

/** The width of the strip for those without a time. */
const STRIP = 56;

const scaled = (end: 'lowNs' | 'highNs') => (one: Timed) => one.slowdown * (one[end] / one.medianNs || 1);

/** `rows` has the fastest first. */
function draw(canvas: Canvas, rows: Ranked[], decided: boolean): SVGSVGElement {
  const looks = looksOf(canvas.inks);
  const timed = rows.filter(isTimed);
  const named = rows.length <= MOST_NAMED;
  const ranks = new Map(rows.map((one, i) => [one, i + 1]));
  const y = (one: Ranked): number => ranks.get(one)!;
  const last = named ? rows.length : Math.max(2, timed.length);
  // Among many, those without a time have no rank, and spread evenly down their strip.
  const spread = (_: Ranked, i: number, { length }: Ranked[]): number =>
    (1 + ((Math.sqrt(last) - 1) * (i + 0.5)) / length) ** 2;
  const letters = Math.min(Math.max(...rows.slice(0, MOST_NAMED).map(({ id }) => id.length)), canvas.width / 16) | 0;
  const strip = timed.length < rows.length ? STRIP : 0;
  const small = rows.length > 100 ? { r: 2.2, strokeWidth: 0.9 } : {};
  const statuses = STATUSES.map((status) => [status, rows.filter((one) => one.status === status)] as const);
  const legend = statuses.flatMap(([status, { length }]): [string, Look][] =>
    length > 0 ? [[`${formatNumber(length)} ${status}`, looks[status]]] : [],
  );
  const best = timed.filter(({ best }) => best);
  if (best.length > 0) legend.unshift([decided ? 'winner' : 'best so far', looks.best]);
  const extent = [1, ...timed.map(scaled('lowNs')), ...timed.map(scaled('highNs'))];
  const name = (rank: number): string => shortened(rows[rank - 1]!.id, letters);
  return framed(canvas, legend, {
    height: named ? 62 + 16 * rows.length : 380,
    marginLeft: named ? 14 + letters * FONT.charWidth : undefined,
    marginTop: named && !strip ? 8 : undefined,
    marginRight: 20 + strip,
    x: { ...logScale(extent, (ratio) => `${plain(ratio)}×`, canvas.width / 90), label: 'time over the best' },
    y: named
      ? { domain: [last + 0.6, 0.4], ticks: [...ranks.values()], tickFormat: name, tickSize: 0, grid: true }
      : // The root gives the contenders more room than the also-rans.
        { type: 'sqrt', domain: [last, 1], label: 'rank', ticks: RANKS.filter((rank) => rank <= last), inset: 8 },
    marks: [
      Plot.ruleY(timed, {
        y,
        x1: scaled('lowNs'),
        x2: scaled('highNs'),
        stroke: ({ status }: Timed) => looks[status].stroke,
        strokeOpacity: 0.7,
      }),
      ...statuses.map(([status, all]) => {
        const untimed = all.filter((one) => !isTimed(one));
        // Each status has a column, so that a few wrong ones are not lost among many untried.
        const dx = { wrong: 22, error: 38 }[status as string] ?? 54;
        const place = named ? y : untimed.map(spread);
        return [
          dots(all.filter(isTimed), looks[status], { x: 'slowdown', y, title: describe, ...small }),
          dots(untimed, looks[status], { frameAnchor: 'right', dx, y: place, title: describe }),
        ];
      }),
      dots(best, looks.best, { x: 'slowdown', y }),
      strip > 0 ? Plot.text(['no time'], { frameAnchor: 'top-right', dx: STRIP + 4, dy: -16 }) : null,
    ],
  });
}

export function Ranking({ sheet, ranking }: ChartProps): JSX.Element {
  const decided = sheet.found !== null;
  const drawing = useMemo(
    () =>
      ranking.some(({ status }) => status !== 'not-tried')
        ? (canvas: Canvas) => draw(canvas, ranking, decided)
        : 'No candidate has been tried. Each variant is one, times each combination of its `tune` values.',
    [ranking, decided],
  );
  const caption =
    `${decided ? 'From paired samples' : 'From medians, until the search ends'}. A line spans the interval that holds ` +
    'the median. A pruned candidate is right, and so slow that it got few samples.';
  return <Chart title="Every candidate" sheet={sheet} draw={drawing} caption={caption} />;
}
