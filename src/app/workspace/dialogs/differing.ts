import { commonEnds } from '../../../base/ends.ts';

/** Cuts `text` into the lines before, among and after those that differ from `other`'s. */
export function splitAtDifference(text: string, other: string): [before: string[], among: string[], after: string[]] {
  const lines = text.split(/\r?\n/);
  const [start, end] = commonEnds(lines, other.split(/\r?\n/));
  return [lines.slice(0, start), lines.slice(start, lines.length - end), lines.slice(lines.length - end)];
}
