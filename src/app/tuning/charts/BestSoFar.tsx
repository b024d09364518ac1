import * as Plot from '@observablehq/plot';
import { useMemo, type JSX } from 'react';
import type { Lead } from '../../../tune/types.ts';
import { formatTime } from '../../../verify/format.ts';
import { describe, isTimed, type Timed } from '../ranking.ts';
import { Chart, UNTIMED, type ChartProps } from './Chart.tsx';
import { dots, framed, logScale, looksOf, roundTime, type Canvas, type Look } from './frame.ts';

function draw(canvas: Canvas, leads: Lead[], timed: Timed[], seconds: number): SVGSVGElement {
  const { accent, muted } = canvas.inks;
  const led: Look = looksOf(canvas.inks).measured;
  const tried: Look = { symbol: 'circle', stroke: muted, fill: 'none', r: timed.length > 100 ? 1.8 : 2.6 };
  const end = [...leads, ...timed].reduce((last, { atMs }) => Math.max(last, atMs ?? 0), 1000 * seconds);
  const at = { x: ({ atMs }: Lead) => atMs / 1000, y: 'medianNs' };
  const times = [...leads, ...timed].map(({ medianNs }) => medianNs);
  const legend: [string, Look][] = [
    ['took the lead', led],
    ['tried', tried],
  ];
  return framed(canvas, legend, {
    height: 200,
    x: { domain: [0, end / 1000], label: 'seconds of search', ticks: canvas.width / 90 },
    y: { ...logScale(times, roundTime), label: 'time' },
    marks: [
      dots(timed, tried, { ...at, title: describe }),
      Plot.line([...leads, { ...leads.at(-1), atMs: end }], { ...at, curve: 'step-after', stroke: accent }),
      dots(leads, led, { ...at, title: ({ id, medianNs }: Lead) => `${id}\n${formatTime(medianNs)}` }),
    ],
  });
}

export function BestSoFar({ sheet, ranking }: ChartProps): JSX.Element {
  const drawing = useMemo(() => {
    const timed = ranking.filter(isTimed);
    // A lead's own time is from its first few samples, and would disagree with the dots and the table.
    const medians = new Map(timed.map(({ id, medianNs }) => [id, medianNs]));
    const leads = sheet.leads
      .map((lead) => ({ ...lead, medianNs: medians.get(lead.id) ?? lead.medianNs }))
      .filter(({ medianNs }) => medianNs > 0);
    const seconds = sheet.found?.search?.seconds ?? 0;
    return leads.length === 0 ? UNTIMED : (canvas: Canvas) => draw(canvas, leads, timed, seconds);
  }, [sheet.leads, sheet.found, ranking]);
  const caption = 'A candidate takes the lead by beating the best in paired samples. One low dot is not enough.';
  return <Chart title="Best so far" sheet={sheet} draw={drawing} caption={caption} />;
}
