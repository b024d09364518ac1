import * as Plot from '@observablehq/plot';
import { interpolateViridis } from 'd3-scale-chromatic';
import type { ProblemSummary } from '../../../tune/types.ts';
import { describe, isTimed, type Ranked, type Timed } from '../ranking.ts';
import { dots, framed, looksOf, plain, spaced, type Canvas, type Look } from './frame.ts';

export type Axis = ProblemSummary['variants'][number]['tune'][number];

/** An axis with more values shows only those that were tried. */
const MOST_VALUES = 32;

const times = (ratio: number): string =>
  `${ratio < 9.95 ? ratio.toFixed(ratio < 2 ? 2 : 1) : plain(Math.round(ratio))}×`;

/** The first of each cell, which is its fastest. */
export function cellsOf(ranking: Ranked[], x: Axis, y: Axis): Ranked[] {
  const cells = new Map<string, Ranked>();
  for (const one of ranking) {
    const key = `${one.config[x.name]} ${one.config[y.name]}`;
    if (!cells.has(key)) cells.set(key, one);
  }
  return [...cells.values()];
}

export function drawHeatmap(canvas: Canvas, cells: Ranked[], across: Axis, up: Axis, decided: boolean): SVGSVGElement {
  const { inks } = canvas;
  const looks = looksOf(inks);
  const [xs, ys] = [across, up].map(({ name, values }) =>
    (values.length > MOST_VALUES ? [...new Set(cells.map(({ config }) => config[name]!))] : values).toSorted(
      (a, b) => a - b,
    ),
  ) as [number[], number[]];
  const at = { x: ({ config }: Ranked) => config[across.name], y: ({ config }: Ranked) => config[up.name] };
  const timed = cells.filter(isTimed);
  const least = Math.min(1, timed[0]?.slowdown ?? 1);
  // A narrow range of times is not stretched over all the colours, where noise would look like a landscape.
  const range = Math.max(1.5, (timed.at(-1)?.slowdown ?? 1) / least);
  const shade = ({ slowdown }: Pick<Timed, 'slowdown'>): number => 1 - Math.log(slowdown / least) / Math.log(range);
  // Not its darkest part, which in the dark theme looks like an empty cell.
  const fill = (one: Pick<Timed, 'slowdown'>): string => interpolateViridis(0.15 + 0.85 * shade(one));
  const ink = (one: Timed): string => (shade(one) > 0.35 ? '#000' : '#fff');
  const wide = (canvas.width - 82) / xs.length;
  const high = Math.min(32, 380 / ys.length);
  const ramp = [0, 0.25, 0.5, 0.75, 1].map((part): [string, Look] => {
    const slowdown = least * range ** part;
    return [times(slowdown), { symbol: 'square', fill: fill({ slowdown }), stroke: 'none', r: 6 }];
  });
  const failed = (['wrong', 'error', 'not-tried'] as const)
    .map((status) => [status, cells.filter((one) => one.status === status)] as const)
    .filter(([, { length }]) => length > 0);
  const best = timed.filter(({ best }) => best);
  const outline: Look = { symbol: 'square', stroke: inks.text, fill: 'none', r: 6 };
  const legend = [...ramp, ...failed.map(([status]): [string, Look] => [status, looks[status]])];
  if (best.length > 0) legend.push([decided ? 'winner' : 'best so far', outline]);
  const band = { type: 'band', padding: 0, tickSize: 0, tickFormat: String } as const;
  return framed(canvas, legend, {
    height: 62 + high * ys.length,
    x: { ...band, domain: xs, ticks: spaced(xs, canvas.width / 48), label: across.name },
    y: { ...band, domain: ys.toReversed(), ticks: spaced(ys, (high * ys.length) / 15), label: up.name },
    color: { type: 'identity' },
    marks: [
      Plot.frame({ stroke: inks.edge }),
      Plot.cell(timed, { ...at, fill, inset: Math.min(wide, high) > 6 ? 0.75 : 0, title: describe }),
      Plot.cell(best, { ...at, stroke: inks.text, strokeWidth: 2.5 }),
      wide >= 36 && high >= 14
        ? Plot.text(timed, { ...at, text: ({ slowdown }: Timed) => times(slowdown), fill: ink, title: describe })
        : null,
      ...failed.map(([status, all]) => dots(all, looks[status], { ...at, title: describe })),
    ],
  });
}
