// Draws tensors as SVG, on no background and in colours that suit both themes.
import { interpolatePlasma } from 'd3-scale-chromatic';

export const [WIDTH, HEIGHT] = [320, 180];

export interface Tensor {
  shape: number[];
  values: ArrayLike<number>;
}

/** Its left, top, width and height. */
export type Box = [x: number, y: number, width: number, height: number];

export const [BLUE, ORANGE, GREEN, GREY] = ['#4f8fe8', '#f08a3c', '#35b087', '#8793a1'];

function rect([x, y, width, height]: Box, fill: string, more = ''): string {
  return `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}" ${more}/>`;
}

function extent({ values }: Tensor): [least: number, most: number] {
  return [Math.min(...Array.from(values)), Math.max(...Array.from(values))];
}

/** From 0 to 1. Its darkest and lightest ends are left out, as each would vanish in one theme. */
export const colourOf = (share: number): string => interpolatePlasma(0.12 + 0.78 * share);

/** A bar for each element, up or down from zero. */
export function bars(
  tensor: Tensor,
  [x, y, width, height]: Box,
  colour: string | ((value: number) => string),
  [least, most] = extent(tensor),
): string {
  const [low, high] = [Math.min(least, 0), Math.max(most, 0)];
  const level = (value: number): number => y + (height * (high - value)) / (high - low);
  const step = width / tensor.values.length;
  const drawn = Array.from(tensor.values, (value, i) => {
    const [top, bottom] = [level(Math.max(value, 0)), level(Math.min(value, 0))];
    const fill = typeof colour === 'string' ? colour : colour(value);
    return rect([x + (i + 0.1) * step, top, 0.8 * step, Math.max(bottom - top, 0.8)], fill, 'rx="1"');
  });
  return drawn.join('');
}

/** A square for each element of the last two axes, or a column of them for a vector. `x` and `y` are its centre. */
export function cells(tensor: Tensor, x: number, y: number, side: number, [least, most] = extent(tensor)): string {
  const columns = tensor.shape.length > 1 ? tensor.shape.at(-1)! : 1;
  const [left, top] = [x - (columns * side) / 2, y - ((tensor.values.length / columns) * side) / 2];
  const drawn = Array.from(tensor.values, (value, i) => {
    const box: Box = [
      left + (i % columns) * side + 0.5,
      top + Math.floor(i / columns) * side + 0.5,
      side - 1,
      side - 1,
    ];
    return rect(box, colourOf((value - least) / (most - least || 1)), 'rx="1"');
  });
  return drawn.join('');
}

/** The first image in a tensor whose last axes are rows, columns and channels, from its element `start` on. */
export function image({ shape, values }: Tensor, [x, y, width, height]: Box, start = 0): string {
  const [rows, columns, channels] = shape.slice(-3) as [number, number, number];
  const [across, down] = [width / columns, height / rows];
  const drawn = Array.from({ length: rows * columns }, (_, i) => {
    const rgb = [0, 1, 2].map((channel) => Math.round(255 * values[start + i * channels + channel]!));
    return rect([x + (i % columns) * across, y + Math.floor(i / columns) * down, across, down], `rgb(${rgb.join()})`);
  });
  return `<g shape-rendering="crispEdges">${drawn.join('')}</g>`;
}

export function dot(x: number, y: number, fill: string): string {
  return `<circle cx="${x}" cy="${y}" r="2.2" fill="${fill}"/>`;
}

export function line(x1: number, y1: number, x2: number, y2: number): string {
  return `<path d="M${x1} ${y1}L${x2} ${y2}" stroke="${GREY}" stroke-width="1.2"/>`;
}

/** Centred on `x` and `y`. */
export function sign(text: string, x: number, y: number): string {
  const style = `font: 18px sans-serif; fill: ${GREY}; text-anchor: middle; dominant-baseline: central`;
  return `<text x="${x}" y="${y}" style="${style}">${text}</text>`;
}
