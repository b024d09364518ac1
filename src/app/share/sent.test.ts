import { expect, test } from 'vitest';
import { validTimes } from './SentTimes.tsx';

const kernel = (name, variants) => ({
  name,
  variants: Object.entries(variants).map(([name, files]) => ({ name, files })),
});
const KERNELS = [
  kernel('sum', { a: ['a.wgsl', 'both.wgsl'], b: ['b.wgsl', 'both.wgsl'], c: ['lent.wgsl'] }),
  kernel('callee', { d: ['d.wgsl', 'lent.wgsl'] }),
];
const TIMES = [
  ...['a', 'b', 'c', 'invented'].map((variant) => ({ kernel: 'sum', variant })),
  { kernel: 'callee', variant: 'd' },
];
const THEN = new Map(['a', 'b', 'both', 'lent', 'd'].map((stem) => [`${stem}.wgsl`, ''])).set('c.fkc.md', '');

test.each([
  ['new.wgsl', 'abcd'],
  ['a.wgsl', 'bc'],
  ['both.wgsl', 'c'],
  // A variant of `sum` may call the other kernel.
  ['d.wgsl', ''],
  ['lent.wgsl', ''],
  ['c.fkc.md', ''],
])('after an edit to %s, the times of "%s" stand', (path, valid) => {
  const times = validTimes(TIMES, KERNELS, THEN, new Map(THEN).set(path, 'edited'));
  expect(times.map(({ variant }) => variant).join('')).toBe(valid);
});
