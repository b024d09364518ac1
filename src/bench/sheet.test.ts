import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { describe, expect, test } from 'vitest';
import { outcomeOf } from './figures.ts';
import { reportMarkdown } from './markdown.ts';
import { sheetOf } from './sheet.ts';
import { known, report, row } from './testing.ts';

const texts = (cells) => cells.map(({ text }) => text);
const said = (notes) => texts(notes).join('\n');
const byTitle = ({ columns, rows }) =>
  rows.map((cells) => Object.fromEntries(columns.map(({ title }, i) => [title, cells[i].text])));

describe('one report', () => {
  test('a share is of the peak that binds, and a sound report needs no note', () => {
    const sheet = sheetOf([report({ rows: [row('transpose'), row('matmul', { flops: 6e7 })] })]);
    expect(byTitle(sheet)).toMatchObject([
      { Size: '512×512', Fastest: 'tiled TILE=16', Time: '80.0 µs', Rate: '50.0 GB/s', 'Of roofline': '50%' },
      { Rate: '750 GFLOP/s', 'Of roofline': '75%' },
    ]);
    expect([sheet.warnings, sheet.notes]).toEqual([[], []]);
  });

  test('a share over 100% is shown, and explained', () => {
    const sheet = sheetOf([report({ rows: [row('sum', { bytes: 1.2e7 }), row('matmul', { flops: 1.6e8 })] })]);
    expect(byTitle(sheet).map((one) => one['Of roofline'])).toEqual(['150%', '200%']);
    expect(said(sheet.notes)).toMatch(/`sum` is over 100%.*cache[^]*`matmul` is over 100%.*arithmetic/);
  });

  test('a kernel that is wrong, skipped, launch-bound, untuned or not reached says so', () => {
    const miss = (verdict, code) => ({ passed: 2, misses: [{ variant: 'fast', case: 'large', verdict, code }] });
    const rows = [
      row('a', {}, miss('fail', 'mismatch')),
      row('b', {}, miss('skipped', 'missing-feature')),
      row('c', {}, miss('error', 'launch-limit')),
      row('d', { launchBound: true, tried: 0 }, { passed: 2 }),
      row('e', null, { passed: 0 }),
    ];
    const sheet = sheetOf([report({ rows, software: true, ended: 'stopped' })]);
    expect(byTitle(sheet)).toMatchObject([
      { Variants: '1 wrong, 2 pass' },
      { Variants: '2 pass, 1 skipped' },
      { Variants: '2 pass, 1 skipped' },
      { Variants: '2 pass, 1 untested', Fastest: 'tiled TILE=16 (untuned)', Rate: '', 'Of roofline': 'launch-bound' },
      { Variants: 'not reached', Time: '' },
    ]);
    expect(said(sheet.notes)).toMatch(/`fast` of `a` is wrong on `large`[^]*`fast` of `c` asked too much/);
    expect(said(sheet.warnings)).toMatch(/software adapter[^]*stopped before its end/);
  });
});

describe("the timer's self-test", () => {
  test.each([
    [known(1, 1.01), 'passed'],
    [known(1, 1.1, 'slower'), 'failed'],
    [known(1, 1, 'undecided', 0.2), 'inconclusive'],
    [known(1.2, 1.22), 'passed'],
    [known(1.2, 1, 'tie'), 'failed'],
    [known(2, 1.5), 'failed'],
    [known(2, 1.8, 'slower', 0.2), 'inconclusive'],
    [known(1.2, 1.2, 'undecided', 0.3), 'inconclusive'],
  ])('%o has %s', (ratio, outcome) => expect(outcomeOf(ratio)).toBe(outcome));

  test('any outcome but a pass is a warning', () => {
    const warning = (selfTest) => said(sheetOf([report({ selfTest })]).warnings);
    expect(warning([known(1), known(2, 1.5)])).toMatch(/failed its self-test.*Do not trust/);
    expect(warning([known(1, 1, 'undecided', 0.2), known(2)])).toMatch(/did not pass/);
    expect(warning([])).toMatch(/was not tested/);
  });
});

test('two reports are compared only where they timed one problem in one way', () => {
  const timed = (ns) => ({ medianNs: ns, lowNs: 0.99 * ns, highNs: 1.01 * ns });
  const seconds = {
    faster: timed(10_000),
    slower: timed(160_000),
    level: timed(80_000),
    size: { ...timed(1), dims: { m: 1, n: 1 }, problem: 'ffffffff' },
    data: { ...timed(1), problem: 'ffffffff' },
    cold: { ...timed(1), caches: 'cold' },
    launch: { ...timed(1), launchBound: true },
    noisy: { highNs: 1e6 },
    none: null,
  };
  const kernels = Object.keys(seconds);
  const sheet = sheetOf([
    report({ rows: kernels.map((kernel) => row(kernel)) }),
    report({ rows: [row('new'), ...kernels.map((kernel) => row(kernel, seconds[kernel]))], software: true }),
  ]);
  expect(byTitle(sheet).map(({ Comparison }) => Comparison)).toEqual([
    'B is 8.00× as fast',
    'A is 2.00× as fast',
    'no clear difference',
    ...['different problems', 'different problems', 'different caches', 'launch-bound', 'too noisy'],
    ...['a time is missing', 'a time is missing'],
  ]);
  expect(sheet.notes[0].text).toMatch(/the 3 kernels that can be compared, B is 1\.59× as fast/);
  expect(said(sheet.warnings)).toMatch(/^B: This is a software adapter/);
});

test("a sender's text stays text in Markdown, and in its own cell", () => {
  const pieces = ['`', '|', '\\', '<img src=x>', '[a](http://b)', '**', '@you', ' ', 'www.example.org', '#1', '$x$'];
  const hostile = fc.array(fc.constantFrom(...pieces), { minLength: 1 }).map((parts) => parts.join(''));
  const within = (node) => [node, ...(node.children ?? []).flatMap(within)];
  const outsideCode = (markdown) =>
    within(fromMarkdown(markdown)).map(({ type, value }) => (type === 'inlineCode' ? type : [type, value]));
  const bars = (markdown) => markdown.match(/(?<!\\)\|/g).length;
  const plain = reportMarkdown([report()]);
  expect(plain).toContain('| `transpose` | 80.0 µs | 50% | 50.0 GB/s | ±1.3% | warm | 512×512 | 3 pass | `tiled');
  fc.assert(
    fc.property(hostile, hostile, (adapter, runtime) => {
      const markdown = reportMarkdown([report({ adapter, runtime })]);
      expect(outsideCode(markdown)).toEqual(outsideCode(plain));
      expect(bars(markdown)).toBe(bars(plain));
    }),
    { seed: 19 },
  );
});
