/** Text as every reader takes it: with no BOM, and with `\n` for each line end. Lines and columns stay as they were. */
export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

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
