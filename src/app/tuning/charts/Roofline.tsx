import * as Plot from '@observablehq/plot';
import { useMemo, type JSX } from 'react';
import type { Peaks, ProblemSummary } from '../../../tune/types.ts';
import { formatRate, formatShare } from '../../../verify/format.ts';
import { usePage } from '../../session/page.ts';
import { useBusy } from '../../session/useJob.ts';
import { startPeaks } from '../control.ts';
import { describe, isTimed, type Timed } from '../ranking.ts';
import { Chart, UNTIMED, type ChartProps } from './Chart.tsx';
import { dots, faint, framed, logScale, plain, seriesOf, type Canvas, type Look } from './frame.ts';

const NEEDS =
  'This needs a `cost` with `flops` and `bytes_moved`, both above 0, as in `cost: { flops: 2 * n, bytes_moved: 12 * n }`.';

type Point = Timed & { intensity: number; gflops: number };

const title = (one: Point): string =>
  `${describe(one)}\n${formatRate(one.gflops)} GFLOP/s at ${formatRate(one.intensity)} FLOP a byte`;

function roofOf({ inks }: Canvas, { gflops, gbps }: Peaks, [left, right]: number[]): Plot.Markish {
  const ridge = gflops / gbps;
  const midway = Math.sqrt(left! * ridge);
  const label = { fill: inks.text, stroke: inks.surface, strokeWidth: 4, textAnchor: 'end', dy: -10 } as const;
  const corners = [left!, ridge, right!].map((x) => [x, Math.min(gflops, x * gbps)]);
  return [
    Plot.line(corners, { stroke: inks.text, strokeWidth: 1.8 }),
    Plot.text([[midway, midway * gbps]], { ...label, text: () => `${formatRate(gbps)} GB/s` }),
    Plot.text([[right, gflops]], { ...label, text: () => `${formatRate(gflops)} GFLOP/s` }),
  ];
}

/** `points` has the fastest first, and `order` is the contract's. */
function draw(canvas: Canvas, points: Point[], order: ProblemSummary['variants'], peaks?: Peaks | null): SVGSVGElement {
  const looks = seriesOf(canvas.inks);
  const leading = [...new Set(points.map(({ variant }) => variant))].slice(0, looks.length);
  const fastest = order.flatMap(({ name }) =>
    leading.includes(name) ? points.find(({ variant }) => variant === name)! : [],
  );
  const others = points.filter((one) => !fastest.includes(one));
  const other = faint(canvas.inks);
  const intensities = [...points.map(({ intensity }) => intensity), ...(peaks ? [peaks.gflops / peaks.gbps] : [])];
  const x = logScale(
    intensities.flatMap((at) => [at / 4, at * 4]),
    plain,
    canvas.width / 80,
  );
  const ends = x.domain as number[];
  const rates = [...points.map(({ gflops }) => gflops), ...(peaks ? [ends[0]! * peaks.gbps, 1.4 * peaks.gflops] : [])];
  const at = { x: 'intensity', y: 'gflops', title };
  const legend = fastest.map((one, i): [string, Look] => {
    const share = peaks && one.gflops / Math.min(peaks.gflops, one.intensity * peaks.gbps);
    return [share ? `${one.id}: ${formatShare(share)} of the roof` : one.id, { ...looks[i]!, r: 4 }];
  });
  return framed(canvas, others.length > 0 ? [...legend, ['others', other]] : legend, {
    height: 260,
    x: { ...x, label: 'FLOP a byte' },
    y: { ...logScale(rates, plain), label: 'GFLOP/s' },
    marks: [
      peaks && roofOf(canvas, peaks, ends),
      dots(others, other, at),
      ...fastest.map((one, i) => dots([one], legend[i]![1], at)),
    ],
  });
}

export function Roofline({ sheet, ranking }: ChartProps): JSX.Element {
  const peaks = usePage(({ peaks }) => peaks);
  const busy = useBusy('tuning');
  const software = usePage(({ adapter }) => adapter?.software);
  const points = useMemo(
    () =>
      ranking.filter(isTimed).flatMap((one): Point[] => {
        const intensity = one.flops! / one.bytes!;
        const gflops = one.flops! / one.medianNs;
        return intensity > 0 && intensity < Infinity && gflops > 0 ? [{ ...one, intensity, gflops }] : [];
      }),
    [ranking],
  );
  const anyTimed = ranking.some(isTimed);
  const { variants } = sheet.problem;
  const drawing = useMemo(() => {
    if (points.length === 0) return anyTimed ? NEEDS : UNTIMED;
    return (canvas: Canvas) => draw(canvas, points, variants, peaks);
  }, [points, anyTimed, variants, peaks]);
  const peaksNote = peaks
    ? `The roof is the best that Assay’s probes reach on this ${software ? 'software ' : ''}adapter. Data that fits in a cache can lift a point above its slope.`
    : peaks === null
      ? 'This adapter could not run the probes that measure the roof.'
      : `The roof is ${busy ? 'measured after the search' : 'not measured yet'}.`;
  const caption = `Each variant’s fastest candidate is placed by the contract’s cost. ${peaksNote}`;
  return (
    <Chart title="Roofline" sheet={sheet} draw={drawing} caption={caption}>
      {points.length > 0 && peaks === undefined && !busy && (
        <button className="button" onClick={() => startPeaks(0)}>
          Measure the peaks
        </button>
      )}
    </Chart>
  );
}
