import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { code } from '../../share/markdown.ts';
import { markdownOf } from './texts.ts';

const timing = { clock: 'wall', caches: 'warm', medianNs: 2000, lowNs: 1900, highNs: 2100, samples: 9, coarse: false };
const ADAPTER = { name: 'SwiftShader', software: true };
const against = (verdict, noisy = false) => ({ paired: [{ variant: 'naive', verdict, speedup: 2, noisy }] });
const row = (variant, more) => ({
  result: {
    variant,
    case: 'small',
    dtypes: ['F32'],
    config: {},
    verdict: 'pass',
    timing,
    gflops: 1.5,
    gbps: null,
    baseline: 'naive',
    ...against('faster'),
    ...more,
  },
});
const kernel = (...names) => ({ name: 'add', keys: [['F32']], variants: names.map((name) => ({ name })) });

test('a table has the figures, the adapter, the clock and the software label', () => {
  const rows = [
    row('tiled', { config: { T: 8 } }),
    row('naive'),
    row('close', against('tie')),
    row('unclear', against('undecided')),
    row('noisy', against('faster', true)),
    row('wrong', { verdict: 'fail', timing: null }),
  ];
  expect(markdownOf(rows, kernel('naive', 'tiled', 'close', 'unclear', 'noisy', 'wrong'), ADAPTER, true))
    .toMatchInlineSnapshot(`
    "\`add\` on \`small · F32\`

    | variant | verdict | median | spread | GFLOP/s | GB/s | speed-up |
    |---|---|--:|--:|--:|--:|--:|
    | \`naive\` | pass | 2.00 µs | ±5.0% | 1.50 |  | baseline |
    | \`tiled T=8\` | pass | 2.00 µs | ±5.0% | 1.50 |  | 2.00× |
    | \`close\` | pass | 2.00 µs | ±5.0% | 1.50 |  | tie |
    | \`unclear\` | pass | 2.00 µs | ±5.0% | 1.50 |  | cannot tell |
    | \`noisy\` | pass | 2.00 µs | ±5.0% | 1.50 |  | faster |
    | \`wrong\` | fail |  |  |  |  |  |

    Run by Assay on \`SwiftShader\`. Medians by the wall clock, over batches, with warm caches, sampled briefly. **Software adapter.** Kernels run on the CPU: one that passes here can still fail on a GPU, and its time there will differ.
    "
  `);
});

test('a pass is not plain where it was simulated, or where Check found a fault', () => {
  const rows = [row('racy'), row('half', { simulated: true, timing: null })];
  const faultOf = ({ variant }) => (variant === 'racy' ? 'race: lines 9 and 12' : undefined);
  const table = markdownOf(rows, kernel('racy', 'half'), ADAPTER, true, faultOf);
  expect(table).toContain('| `racy` | pass, but Check found race: lines 9 and 12 | 2.00 µs |');
  expect(table).toContain('| `half` | pass (simulated) |  |');
});

const hostile = fc
  .array(fc.constantFrom('`', '``', '|', '\\', '\n', '\r', ' ', 'a', '<img src=x>', '[a](b)', '**', '# ', '@all'), {
    minLength: 1,
  })
  .map((parts) => parts.join(''));

test('any name is one span of code', () => {
  const staysText = fc.property(hostile, (name) => {
    const [paragraph, ...rest] = fromMarkdown(`on ${code(name)}.`).children;
    expect([paragraph.children.map(({ type }) => type), rest]).toEqual([['text', 'inlineCode', 'text'], []]);
    expect(paragraph.children[1].value.trim()).toBe(name.replace(/\s+/g, ' ').trim());
  });
  fc.assert(staysText, { seed: 1, numRuns: 300 });
});

test('no name adds a cell or a row', () => {
  const keepsShape = fc.property(hostile, (name) => {
    const lines = markdownOf([row(name)], kernel(name), ADAPTER, false).split('\n');
    expect(lines).toHaveLength(8);
    // With and without an escaped backslash, as readers differ.
    for (const bars of [lines[4].replace(/\\./g, ''), lines[4].replaceAll('\\|', '')])
      expect(bars.split('|')).toHaveLength(9);
  });
  fc.assert(keepsShape, { seed: 1, numRuns: 300 });
});
