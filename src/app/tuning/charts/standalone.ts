import { FONT, inksOf, type Draw } from './frame.ts';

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
export function standalone(draw: Draw, title: string, lines: string[]): string {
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
