/** How many items two texts, or lists of lines, share at their start and then at their end: `most` in all, at most. */
export function commonEnds(
  a: ArrayLike<string>,
  b: ArrayLike<string>,
  most = Math.min(a.length, b.length),
): [head: number, tail: number] {
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return [head, tail];
}
