import * as Plot from '@observablehq/plot';
import { useMemo, useState, type JSX } from 'react';
import { formatNumber } from '../../../base/count.ts';
import { Picker } from '../../ui/Picker.tsx';
import { describe, isTimed, rankingOf, type Timed } from '../ranking.ts';
import type { Sheet } from '../sheets.ts';
import { Chart } from './Chart.tsx';
import {
  dots,
  faint,
  framed,
  logScale,
  looksOf,
  roundTime,
  seriesOf,
  spaced,
  type Canvas,
  type Look,
} from './frame.ts';

const NEEDS =
  'This needs a swept case: give a dim a list, as in `{ name: sizes, dims: { len: [1024, 4096, 16384] } }`.';
const TOO_FEW = 'This needs two sizes of the sweep to be timed. Tune all its cases.';

/** `ns` is the winner's median times the paired ratio, so that the lowest point at a size is the one that was fastest. */
type Point = Timed & { size: number; ns: number };

/** The sheets of one sweep that differ from `shown` in `dim` alone, by size. */
function alongside(all: Sheet[], { problem, stale }: Sheet, dim: string): Sheet[] {
  const line = ({ kernel, dtypes, sweep, dims }: Sheet['problem']): string =>
    JSON.stringify([kernel, dtypes, sweep, { ...dims, [dim]: 0 }]);
  return all
    .filter((other) => other.stale === stale && line(other.problem) === line(problem))
    .sort((a, b) => a.problem.dims[dim]! - b.problem.dims[dim]!);
}

function pointsOf(sheet: Sheet, dim: string): Point[] {
  const timed = rankingOf(sheet).filter(isTimed);
  const bestNs = timed.find(({ best }) => best)?.medianNs;
  return bestNs ? timed.map((one) => ({ ...one, size: sheet.problem.dims[dim]!, ns: bestNs * one.slowdown })) : [];
}

function draw(canvas: Canvas, points: Point[], dim: string): SVGSVGElement {
  const { inks, width } = canvas;
  const looks = seriesOf(inks);
  const winners = points.filter(({ best }) => best);
  const baselines = points.filter(({ baseline }) => baseline).map(({ id }) => id);
  // Where there are too many winners for a line each, those of the largest sizes get one.
  const ids = [...new Set([...baselines.slice(-1), ...winners.map(({ id }) => id).reverse()])].slice(0, looks.length);
  const others = points.filter(({ id }) => !ids.includes(id));
  const other = faint(inks);
  const ring = looksOf(inks).best;
  const sizes = winners.map(({ size }) => size);
  const at = { x: 'size', y: 'ns', title: describe };
  const legend = ids.map((id, i): [string, Look] => [baselines.includes(id) ? `${id} (baseline)` : id, looks[i]!]);
  legend.push(['winner', ring]);
  if (others.length > 0) legend.push(['others', other]);
  return framed(canvas, legend, {
    height: 260,
    x: {
      type: sizes[0]! > 0 ? 'log' : 'symlog',
      ticks: spaced(sizes, width / 70),
      tickFormat: formatNumber,
      label: dim,
      inset: 24,
    },
    y: {
      ...logScale(
        points.map(({ ns }) => ns),
        roundTime,
      ),
      label: 'time',
      inset: 6,
    },
    marks: [
      dots(others, other, at),
      ...ids.map((id, i) => {
        const own = points.filter((one) => one.id === id);
        return [Plot.line(own, { x: 'size', y: 'ns', stroke: looks[i]!.stroke }), dots(own, looks[i]!, at)];
      }),
      dots(winners, ring, at),
    ],
  });
}

export function Sweep({ sheet, all }: { sheet: Sheet; all: Sheet[] }): JSX.Element {
  const [picked, setPicked] = useState('');
  const { sweep, dims } = sheet.problem;
  const dim = sweep && (sweep.dims.includes(picked) ? picked : sweep.dims[0]!);
  const drawing = useMemo(() => {
    if (!dim) return NEEDS;
    const bySize = alongside(all, sheet, dim).map((one) => pointsOf(one, dim));
    if (bySize.filter(({ length }) => length > 0).length < 2) return TOO_FEW;
    return (canvas: Canvas) => draw(canvas, bySize.flat(), dim);
  }, [all, sheet, dim]);
  const fixed = sweep?.dims.filter((other) => other !== dim).map((other) => `${other}=${dims[other]}`) ?? [];
  const caption = `A line for the baseline, and for each candidate that wins at some size${fixed.length > 0 ? `, at ${fixed.join(', ')}` : ''}.`;
  return (
    <Chart title="Time against size" sheet={sheet} draw={drawing} caption={caption} subject={sweep?.name}>
      {sweep && sweep.dims.length > 1 && <Picker label="Size" options={sweep.dims} picked={dim!} onPick={setPicked} />}
    </Chart>
  );
}
