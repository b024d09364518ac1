// What the charts share. Colours are plain values and legends are drawn as marks, so that the SVG needs no page.
import * as Plot from '@observablehq/plot';
import type { CandidateStatus } from '../../../tune/types.ts';
import { formatTime } from '../../../verify/format.ts';
import type { Theme } from '../../ui/theme.ts';

/** Names in styles/theme.css. */
const INKS = ['surface', 'text', 'muted', 'edge', 'accent', 'good', 'bad', 'warn'] as const;

export type Inks = Record<(typeof INKS)[number], string>;

export interface Canvas {
  width: number;
  inks: Inks;
}

export type Draw = (canvas: Canvas) => SVGSVGElement;

export const FONT = { size: 12, family: 'Helvetica, Arial, sans-serif', charWidth: 6.9 };

function readInks(theme: Theme): Inks {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.colorScheme = theme;
  const inks = INKS.map((name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  });
  probe.remove();
  return Object.fromEntries(inks) as Inks;
}

const known: Partial<Record<Theme, Inks>> = {};

/** Read once, since reading a style lays the page out. */
export const inksOf = (theme: Theme): Inks => (known[theme] ??= readInks(theme));

/** How a kind of point looks. No two differ in colour alone. */
export interface Look {
  symbol: Plot.SymbolName;
  stroke: string;
  fill: string;
  r?: number;
}

export function looksOf({ accent, warn, muted, bad, text }: Inks): Record<CandidateStatus | 'best', Look> {
  return {
    measured: { symbol: 'circle', stroke: accent, fill: accent },
    noisy: { symbol: 'diamond', stroke: warn, fill: warn },
    pruned: { symbol: 'circle', stroke: muted, fill: 'none' },
    wrong: { symbol: 'times', stroke: bad, fill: 'none', r: 4.5 },
    error: { symbol: 'triangle', stroke: bad, fill: 'none' },
    'not-tried': { symbol: 'plus', stroke: muted, fill: 'none', r: 2.5 },
    best: { symbol: 'circle', stroke: text, fill: 'none', r: 7.5 },
  };
}

/** For the many points behind those that matter. */
export const faint = ({ muted }: Inks): Look => ({ symbol: 'circle', stroke: 'none', fill: muted, r: 1.5 });

/** For telling series apart. */
export function seriesOf({ accent, warn, good, bad, text, muted }: Inks): Look[] {
  const symbols = ['circle', 'square', 'triangle', 'diamond', 'star', 'wye'] as const;
  return [accent, warn, good, bad, text, muted].map((ink, i) => ({ symbol: symbols[i]!, stroke: ink, fill: ink }));
}

export function dots<T>(data: T[], look: Look, options: Plot.DotOptions): Plot.Markish {
  return data.length > 0 ? Plot.dot(data, { r: 3.2, strokeWidth: 1.3, ...look, ...options }) : null;
}

export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, Math.max(1, most - 1))}…` : text;
}

/** A logarithmic scale with room round `values`, and round ticks that are far enough apart to read. */
export function logScale(values: number[], format: (value: number) => string, most = 6): Plot.ScaleOptions {
  const least = values.reduce((a, b) => Math.min(a, b));
  const greatest = values.reduce((a, b) => Math.max(a, b));
  const room = Math.max(1.1, (greatest / least) ** 0.05);
  const low = least / room;
  const high = greatest * room;
  const first = Math.floor(Math.log10(low));
  const decades = Array.from({ length: Math.ceil(Math.log10(high)) - first + 1 }, (_, i) => 10 ** (first + i));
  const fine = [1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.2, 2.5, 2.8, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9];
  const sets = [fine, [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8], [1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]].map((steps) =>
    decades.flatMap((decade) => steps.map((step) => decade * step)).filter((tick) => tick >= low && tick <= high),
  );
  const ticks = sets.find((set) => set.length <= most) ?? spaced(sets.at(-1)!, most);
  return { type: 'log', domain: [low, high], ticks, tickFormat: format, grid: true };
}

export function spaced<T>(ticks: T[], most: number): T[] {
  const step = Math.ceil(ticks.length / Math.max(1, most));
  return ticks.filter((_, i) => i % step === 0);
}

export const plain = (value: number): string => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

/** `2 ms`, where a measured time would be `2.00 ms`. */
export const roundTime = (ns: number): string =>
  formatTime(ns)
    .replace(/(\.\d*?)0+ /, '$1 ')
    .replace('. ', ' ');

const ROW = 18;

/** On a log scale Plot blanks the labels of some ticks, even of those that it is given. As an axis's text they all stay. */
function logAxis(
  axis: typeof Plot.axisX,
  { type, ticks, tickFormat }: Plot.ScaleOptions = {},
  options?: Plot.AxisXOptions,
): Plot.Markish {
  return type === 'log' ? axis(ticks as number[], { text: tickFormat, ...options }) : null;
}

/** A chart under its legend. `height` is that of the rest. */
export function framed(
  { width, inks }: Canvas,
  legend: [label: string, look: Look][],
  { height = 230, marginLeft = 62, marginTop = 24, marks = [], ...options }: Plot.PlotOptions,
): SVGSVGElement {
  let x = 0;
  let row = 0;
  const placed = legend.map(([whole, look]) => {
    const label = shortened(whole, Math.floor((width - 30) / FONT.charWidth));
    const size = 30 + label.length * FONT.charWidth;
    if (x > 0 && x + size > width) [x, row] = [0, row + 1];
    x += size;
    return { label, look, left: x - size, row };
  });
  const top = marginTop + (legend.length > 0 ? (row + 1) * ROW + 6 : 0);
  const key = placed.map(({ label, look, left, row }) => {
    const at = { frameAnchor: 'top-left', dx: left - marginLeft + 9, dy: row * ROW + 12 - top } as const;
    return [dots([0], look, at), Plot.text([label], { ...at, dx: at.dx + 12, lineAnchor: 'middle', fill: inks.text })];
  });
  // Plot would put an axis's label at the very top, where the legend is.
  const title = options.y?.label;
  const yLabel = title && Plot.text([title], { frameAnchor: 'top-left', dx: 2 - marginLeft, dy: -18 });
  const centred = { labelAnchor: 'center', labelArrow: 'none' } as const;
  const svg = Plot.plot({
    ...{ width, height: height + top - marginTop, marginLeft, marginTop: top, marginRight: 20, marginBottom: 38 },
    ...options,
    x: { ...centred, ...options.x },
    y: { ...options.y, label: null },
    style: { color: inks.muted, fontSize: `${FONT.size}px`, fontFamily: FONT.family, overflow: 'visible' },
    marks: [logAxis(Plot.axisX, options.x, centred), logAxis(Plot.axisY, options.y), ...marks, key, yLabel || null],
  }) as SVGSVGElement;
  // These name marks for Plot's own use, and ARIA allows no label on a plain group or shape.
  for (const group of svg.querySelectorAll('[aria-label]')) {
    group.setAttribute('data-mark', group.getAttribute('aria-label')!);
    group.removeAttribute('aria-label');
  }
  return svg;
}
