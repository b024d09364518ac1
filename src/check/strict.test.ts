import { expect, test } from 'vitest';
import { DOUBLE, engineOn, project } from '../engine/testing.ts';

const simulator = engineOn({ simulation: 'always' });
const two = (where) => [
  { variant: 'a', entry_point: 'k.wgsl' },
  { variant: 'b', entry_point: 'k.wgsl', where: [where] },
];

test.each([
  ['a right kernel', {}, []],
  ['a reference variant', { wgsl: { a: DOUBLE, b: DOUBLE }, reference: 'a' }, []],
  ['no reference', { reference: undefined }, [/^unverified `k` .*Give the section a `reference`/]],
  [
    'a reference variant that skips cases',
    { variants: two('len == 10'), reference: 'b' },
    [/^unverified `a` .*generated case/],
  ],
  ['a variant that takes no case', { variants: two('len < 0') }, [/^nothing-ran `b` ran on no case.*len < 0/]],
])('under test, %s', async (_, options, expected) => {
  const { diagnostics } = await simulator.check(project(options), { strict: true, quick: true });
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  expect(errors.map(({ code, message }) => `${code} ${message}`)).toEqual(
    expected.map((one) => expect.stringMatching(one)),
  );
});
