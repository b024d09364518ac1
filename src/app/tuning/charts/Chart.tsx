import { Download } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type JSX, type ReactNode } from 'react';
import { usePage } from '../../session/page.ts';
import { useSession } from '../../session/store.ts';
import { useBusy } from '../../session/useJob.ts';
import { download } from '../../ui/save.ts';
import { Message } from '../../ui/text.tsx';
import type { Ranked } from '../ranking.ts';
import type { Sheet } from '../sheets.ts';
import { FONT, inksOf, type Draw } from './frame.ts';

export interface ChartProps {
  sheet: Sheet;
  ranking: Ranked[];
}

interface Props {
  title: string;
  sheet: Sheet;
  /** How to draw it, or else why there is nothing to draw. It is drawn again whenever this is another function. */
  draw: Draw | string;
  /** How to read it. */
  caption: string;
  /** What it is of, where that is not the sheet's case. */
  subject?: string;
  /** Pickers and buttons. */
  children?: ReactNode;
}

function Picture({ draw, label }: { draw: Draw; label: string }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [seen, setSeen] = useState(false);
  const theme = usePage(({ theme }) => theme);
  const typing = useSession(({ phase }) => phase === 'waiting');
  // Drawing takes from the machine that is being timed, so while it is, a chart out of sight waits.
  const waits = (useBusy('tuning') && !seen) || typing;
  const picture = useMemo(() => ({ draw, label, width, theme }), [draw, label, width, theme]);
  const shown = useRef<typeof picture>(null);
  useEffect(() => {
    const size = new ResizeObserver(([entry]) => setWidth(Math.floor(entry!.contentRect.width)));
    const sight = new IntersectionObserver((entries) => setSeen(entries.at(-1)!.isIntersecting));
    for (const observer of [size, sight]) observer.observe(host.current!);
    return () => [size, sight].forEach((observer) => observer.disconnect());
  }, []);
  useEffect(() => {
    if (picture === shown.current || picture.width === 0 || waits) return;
    function paint({ draw, label, width, theme }: typeof picture): void {
      const svg = draw({ width, inks: inksOf(theme) });
      svg.setAttribute('role', 'img');
      svg.setAttribute('aria-label', label);
      host.current?.replaceChildren(svg);
      shown.current = picture;
    }
    // A task for each chart, so that a keystroke waits for one at most.
    const timer = setTimeout(paint, 0, picture);
    return () => clearTimeout(timer);
  }, [picture, waits]);
  return <div ref={host} className="picture-of-chart" />;
}

const WIDTH = 760;
const MARGIN = 16;
const LINE = 18;

function element(name: string, attributes: Record<string, string | number>, text = ''): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.textContent = text;
  return made;
}

/** A chart as a file: dark on white whatever the theme, under its title and the lines that say what it is of. */
function standalone(draw: Draw, title: string, lines: string[]): string {
  const inks = inksOf('light');
  const chart = draw({ width: WIDTH, inks });
  const top = MARGIN + LINE * (lines.length + 1) + 6;
  const width = WIDTH + 2 * MARGIN;
  const height = top + Number(chart.getAttribute('height')) + MARGIN;
  // Attributes alone, since some viewers read no CSS.
  chart.querySelector('style')?.remove();
  for (const name of ['style', 'font-family']) chart.removeAttribute(name);
  const placed = { x: MARGIN, y: top, color: inks.muted, overflow: 'visible', 'font-size': FONT.size };
  for (const [key, value] of Object.entries(placed)) chart.setAttribute(key, String(value));
  const svg = element('svg', { width, height, viewBox: `0 0 ${width} ${height}`, 'font-family': FONT.family });
  svg.append(
    element('title', {}, title),
    element('rect', { width, height, fill: inks.surface }),
    element('text', { x: MARGIN, y: MARGIN + 12, fill: inks.text, 'font-size': 15, 'font-weight': 600 }, title),
    ...lines.map((line, i) =>
      element('text', { x: MARGIN, y: MARGIN + 12 + LINE * (i + 1), fill: inks.muted, 'font-size': FONT.size }, line),
    ),
    chart,
  );
  // A contract's names may hold characters that XML forbids even when escaped.
  const xml = new XMLSerializer().serializeToString(svg).replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD');
  return `<?xml version="1.0" encoding="UTF-8"?>\n${xml}\n`;
}

export function Chart({ title, sheet, draw, caption, subject = sheet.problem.case, children }: Props): JSX.Element {
  function save(drawing: Draw): void {
    const { name, software } = usePage.getState().adapter!;
    const { kernel, dtypes } = sheet.problem;
    const adapter = software ? `${name}, a software adapter: these are a CPU’s times` : name;
    const state = sheet.stale ? ['measured before an edit'] : sheet.found ? [] : ['the search had not ended'];
    const about = [kernel, subject, dtypes.join(' '), ...state].join(' · ');
    const lines = [about, adapter, ...caption.match(/\S.{0,115}(?=\s|$)/g)!];
    download([kernel, subject, title.toLowerCase()], 'svg', standalone(drawing, title, lines));
  }

  return (
    <section className="chart" aria-label={title}>
      <header>
        <h3>{title}</h3>
        {children}
        {typeof draw !== 'string' && (
          <button className="button quiet" aria-label={`Save SVG: ${title}`} onClick={() => save(draw)}>
            <Download />
            SVG
          </button>
        )}
      </header>
      {typeof draw === 'string' ? (
        <p className="muted">
          <Message text={draw} />
        </p>
      ) : (
        <>
          <Picture draw={draw} label={`${title}. The table of candidates has the figures.`} />
          <p className="footnote">{caption}</p>
        </>
      )}
    </section>
  );
}

export const UNTIMED = 'No candidate has been timed. One is timed only once it is verified to be right.';
