// Reads the name of an output's element, such as `out[15]`, `c[2, 3]` or `ps[4].pos.y`.
import { counted, formatNumber } from '../base/count.ts';
import { didYouMean, listed } from '../base/suggest.ts';
import { addressOf, denseLayout } from '../tensor/layout.ts';
import { elementCount, formatShape } from '../tensor/shape.ts';
import { elementName } from '../verify/compare.ts';

/** An element of an output, by its row-major index. */
export interface OutputCell {
  output: string;
  index: number;
}

const FORM = /^([^[\]\s]+)\s*((?:\[\s*\d+\s*(?:,\s*\d+\s*)*\]\s*)*)$/;

/** From WGSL's `ps[4].pos.y` to `ps.pos[4, 1]`. What it leaves open is the first member, and the first scalar of that. */
function asMemberCell(written: string, outputs: { name: string; shape: number[] }[]): string {
  const indices = [...written.matchAll(/\[([\d,\s]+)\]/g)].flatMap(([, list]) => list!.split(','));
  const path = written.replace(/\s*\[[\d,\s]+\]\s*/g, '');
  const [, vector, letter] = /^(.*)\.([xyzwrgba])$/.exec(path) ?? [];
  const isComponent = outputs.some(({ name }) => name === vector);
  if (isComponent) indices.push(String('xyzwrgba'.indexOf(letter!) % 4));
  const wanted = isComponent ? vector : path;
  const member = outputs.find(({ name }) => name.includes('.') && (name === wanted || name.startsWith(`${wanted}.`)));
  if (!member) return /\]\s*\./.test(written) ? path : written;
  if (written.startsWith(member.name) && !isComponent) return written;
  while (indices.length < member.shape.length) indices.push('0');
  return indices.length > 0 ? `${member.name}[${indices.join(',')}]` : member.name;
}

/** The cell, or else a sentence on why the case has no such one. One index counts row by row, whatever the shape. */
export function cellNamed(
  named: OutputCell | string,
  outputs: { name: string; shape: number[] }[],
  caseName: string,
): OutputCell | string {
  const [, name, subscripts = ''] =
    typeof named === 'string' ? (FORM.exec(asMemberCell(named.trim(), outputs)) ?? []) : ['', named.output];
  if (name === undefined)
    return `\`${String(named)}\` is not the name of a cell. Write an output and whole numbers from 0, such as \`out[15]\` or \`c[2, 3]\`.`;
  const names = outputs.map((output) => output.name);
  const { shape } = outputs.find((output) => output.name === name) ?? {};
  if (!shape) return `There is no output \`${name}\`.${didYouMean(name, names)} There are: ${listed(names)}.`;

  const count = elementCount(shape);
  const given = typeof named === 'string' ? (subscripts.match(/\d+/g) ?? []).map(Number) : [named.index];
  const has = `On the case \`${caseName}\`, \`${name}\``;
  if (count === 0) return `${has} has no elements.`;
  const last = `\`${elementName(name, count - 1, shape)}\``;
  if (given.length === 0 && count === 1) return { output: name, index: 0 };
  if (given.length !== 1 && given.length !== shape.length) {
    const takes = `${formatNumber(shape.length)} ${shape.length === 1 ? 'index' : 'indices'}`;
    return `${has} has the shape ${formatShape(shape)}, so a cell takes ${takes}, as in ${last}.`;
  }
  const extents = given.length === 1 ? [count] : shape;
  if (given.some((at, axis) => at >= extents[axis]!))
    return `${has} has ${counted(count, 'element')}, and the last is ${last}.`;
  return { output: name, index: addressOf(denseLayout(extents), given) };
}
