// What an input's extents and its shaders tell about the way in which it holds an image.
import type { Term } from '../contract/expr-parser.ts';
import { bareName, type Expr } from '../contract/expr.ts';
import { filesOf } from '../contract/steps.ts';
import { axisOf } from '../infer/guess.ts';
import type { SelectedCase } from './chosen.ts';

function factorsOf(term: Term): Term[] {
  return term.kind === 'binary' && term.op === '*' ? [term.left, term.right].flatMap(factorsOf) : [term];
}

/** Of an extent such as `width * height * 4`: its two dims, the one for rows first, and its channels. */
export function productIn({ tree }: Expr): { sides: string[]; channels: number } {
  const factors = factorsOf(tree);
  const names = factors.flatMap((one) => (one.kind === 'name' ? one.name : []));
  const count = factors.reduce((product, one) => product * (one.kind === 'number' ? one.value : 1), 1);
  const sides = names.length === 2 ? names : [];
  if (sides.length > 0 && (axisOf(sides[0]!) === 0 || axisOf(sides[1]!) === 1)) sides.reverse();
  return { sides, channels: count === 3 || count === 4 ? count : 1 };
}

/**
 * Shapes for `imageFormOf` to go by, the likeliest first. `shape` is the input's in this case, where a width of 3 must not
 * pass for channels, and a dim of 64 channels can become 3.
 */
export function likeShapesOf(extents: Expr[], shape: number[], pixels: number): number[][] {
  if (extents.length === 1) return [[pixels * productIn(extents[0]!).channels]];
  const isSide = extents.map((one) => [0, 1].includes(axisOf(bareName(one) ?? '')));
  const like = shape.map((extent, axis) => (isSide[axis] ? NaN : extent));
  const axis = isSide.at(-2) ? (isSide.at(-1) ? -3 : -1) : 0;
  const isFree = axis < 0 && extents.length >= 3 && bareName(extents.at(axis)!) !== undefined;
  if (!isFree) return [like];
  const counts = [1, 3, 4].includes(shape.at(axis)!) ? [shape.at(axis)!] : [3, 4, 1];
  return counts.map((count) => like.with(axis, count));
}

const UNPACKS = [[/\bunpack4x(8unorm|U8)\b/], [/>>\s*8[ui]?\b/, />>\s*16[ui]?\b/, /&\s*(0xff|255)[ui]?\b/i]];

/** Whether some shader of the kernel takes words apart into bytes. */
export function unpacksWords({ kernel, project }: SelectedCase): boolean {
  const texts = kernel.variants.flatMap(filesOf).map(({ path }) => project.get(path));
  return texts.some((text) => typeof text === 'string' && UNPACKS.some((all) => all.every((one) => one.test(text))));
}
