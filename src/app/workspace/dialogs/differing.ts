/** Cuts `text` into the lines before, among and after those that differ from `other`'s. */
export function splitAtDifference(text: string, other: string): [before: string[], among: string[], after: string[]] {
  const [lines, others] = [text.split(/\r?\n/), other.split(/\r?\n/)];
  const most = Math.min(lines.length, others.length);
  let [start, end] = [0, 0];
  while (start < most && lines[start] === others[start]) start++;
  while (start + end < most && lines.at(-1 - end) === others.at(-1 - end)) end++;
  return [lines.slice(0, start), lines.slice(start, lines.length - end), lines.slice(lines.length - end)];
}
