import fc from 'fast-check';
import { strToU8 } from 'fflate';
import { expect, test } from 'vitest';
import { writeLink } from '../share/fragment.ts';
import { decodeLink, hasLink, hasReports } from '../share/link.ts';
import { decodeReports, encodeReports } from './link.ts';
import { reportMarkdown } from './markdown.ts';
import { known, report, row } from './testing.ts';

// Links like this are in people's mail. It must always open: never regenerate it.
const VERSION_1 =
  'https://example.org/assay/#report=1.619.dVNNj5swEP0rkc8EGbJJE46teqi06mlvVQ4DGLBibGSbzVYR_71vCAldqT1hj9978_GGXzdBNQ1ReVEIqnq1OUkpRSKCa-KVvBJFQyaoRPjRRt3jLr513gGY7Q8bZzev2o4fIFTGVRe8MihE6gfEaopMyGV-2MrdVr4gVo51q6Ioslwii6qcrQNu2TERytaqBr52VgE5KLrg6SbaxriBQSgtEW25nCfmm-YN6USBRtTHoKrIChnKpajdfDLuKgqZnk6J6HTbIZZKhN-Vr3UFJipWYko-8dN8VeDzrJGl2RFVPkTyDA-rSgAGU_wstMqsIqenRp7Kf0qcwXJXNImmLspbZbhKTzYMLvBk3slrshGIHcZEISy5eo3jnbdAQOzINOwPgYocPRnDEmvWix4GCADiaoawirbttlEUR2wA11POQ749VEplq44N1v3sUC-KPY_Dzl8YM3hXGoWwkFm-o7Ji_b9snJ0sf0eu9uVxX2uO2iwV2Ua3nOHtx-t3UA_Qjl5zv_CzVzUIP6FxvCtggHz7wkt8n_L8eF-cgKU0nDDbszJ5bmXZbkMjOvrqRgvlJVZR1TFc4D_oxcTOPt0IY_8_H5Dp6cNzcnY0ZjpP5z8.543f0bf0';

const forged = (text, version = 1) => writeLink({ key: 'report' }, '', version, strToU8(text));
const holding = (...reports) => forged(JSON.stringify(reports));
const refusal = (message) => ({ ok: false, message: expect.stringMatching(message) });

test('a link of version 1 opens, also as mail quotes it', () => {
  const misses = [{ variant: 'half', case: 'small', verdict: 'skipped', code: 'missing-feature' }];
  const rows = [row('transpose', {}, { passed: 2, misses }), row('sum', null, { passed: 0 })];
  const opened = { ok: true, reports: [report({ rows })] };
  expect(decodeReports(VERSION_1)).toEqual(opened);
  expect(decodeReports(VERSION_1.replace(/.{60}/g, '$&\r\n> '))).toEqual(opened);
  expect([hasReports(VERSION_1), hasLink(VERSION_1), decodeLink(VERSION_1).ok]).toEqual([true, false, false]);
});

test('a link that cannot be opened says why', () => {
  expect(decodeReports('https://example.org/#assay=1.2.3')).toEqual(refusal(/no `#report=` part/));
  expect(decodeReports(VERSION_1.slice(0, -20))).toEqual(refusal(/cut off: 20 characters/));
  expect(decodeReports(`${VERSION_1.slice(0, -1)}z`)).toEqual(refusal(/altered/));
  expect(decodeReports(forged('[]', 2))).toEqual(refusal(/newer Assay/));
  expect(decodeReports(forged(' '.repeat(2 ** 18 + 1)))).toEqual(refusal(/too large.*256 KiB/));
  for (const link of [forged('{'), holding(), holding(report(), report(), report())])
    expect(decodeReports(link)).toEqual(refusal(/one or two reports/));
});

test.each([
  ['adapter', 'two\nlines'],
  ['adapter', 'reversed \u202e'],
  ['runtime', 'x'.repeat(81)],
  ['date', '<b>'],
  ['peaks', { gflops: 0, gbps: 1 }],
  ['rows', [row('`[a](b)`')]],
  ['rows', [row('twice'), row('twice')]],
  ['rows', [row('a', { medianNs: 0 })]],
  ['rows', [row('a', { config: { '<b>': 1 } })]],
  ['rows', Array.from({ length: 65 }, (_, i) => row(`k${i}`))],
])('a report with a bad `%s` is refused (%#)', (field, value) => {
  expect(decodeReports(holding(report({ [field]: value })))).toEqual(refusal(new RegExp(`its \`${field}\``)));
});

const figure = fc.integer({ min: 1000, max: 9999 });
const scaled = fc.tuple(figure, fc.integer({ min: 0, max: 6 })).map(([digits, power]) => digits * 10 ** power);
const VARIANTS = ['flash', 'blocked', 'copies', 'subgroup', 'register', 'split', 'tiled', 'kept'];
const KERNELS =
  'attention conv2d histogram layer-norm linear-gelu matmul matvec matvec-q4 prefix-sum softmax sum transpose';
const settings = (names, count) =>
  fc.dictionary(fc.constantFrom(...names), fc.constantFrom(2, 4, 16, 64, 256, 1024), {
    minKeys: count,
    maxKeys: count,
    noNullPrototype: true,
  });
const bests = fc.record(
  {
    dims: settings(['m', 'n', 'k', 'rows', 'cols', 'len'], 3),
    config: settings(['TM', 'TN', 'LANES', 'EACH', 'STEP', 'SIDE'], 4),
    problem: fc.noBias(fc.integer({ min: 2 ** 28, max: 2 ** 31 - 1 })).map((value) => value.toString(16)),
    variant: fc.constantFrom(...VARIANTS),
    ...{ flops: scaled, bytes: scaled, medianNs: scaled, lowNs: scaled, highNs: scaled },
    tried: fc.nat(40),
    launchBound: fc.boolean(),
    caches: fc.constantFrom('warm', 'cold'),
  },
  { noNullPrototype: true },
);
/** As large as one of the whole gallery. */
const reports = fc.array(bests, { minLength: 12, maxLength: 12 }).map((all) => {
  const misses = [{ variant: 'half', case: 'small', verdict: 'skipped', code: 'missing-feature' }];
  const selfTest = [1, 1.2, 2].map((ratio) => ({ ...known(ratio), low: ratio - 0.125, high: ratio + 0.125 }));
  return report({ selfTest, rows: KERNELS.split(' ').map((kernel, i) => row(kernel, all[i], { misses })) });
});

test('any report comes back from its link, which a chat takes whole', () => {
  fc.assert(
    fc.property(reports, reports, (one, other) => {
      expect(encodeReports([one], 'https://example.org/assay/').length).toBeLessThan(2000);
      expect(decodeReports(encodeReports([one, other], ''))).toEqual({ ok: true, reports: [one, other] });
    }),
    { seed: 19, numRuns: 50 },
  );
});

test('whatever is put in place of a value, the link is refused or can be shown', () => {
  const paths = (value, path = []) =>
    Object.entries(value && typeof value === 'object' ? value : {}).flatMap(([key, inner]) => [
      [...path, key],
      ...paths(inner, [...path, key]),
    ]);
  const misses = [{ variant: 'fast', case: 'small', verdict: 'fail', code: 'mismatch' }];
  const sound = report({ rows: [row('sum', {}, { misses })] });
  const values = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom(0, 1e-6, 1e18, '__proto__', 'constructor', []),
  );
  let opened = 0;
  fc.assert(
    fc.property(fc.constantFrom(...paths(sound)), values, (path, value) => {
      const changed = structuredClone(sound);
      path.slice(0, -1).reduce((inner, key) => inner[key], changed)[path.at(-1)] = value;
      const read = decodeReports(holding(changed, sound));
      if (!read.ok) return;
      opened++;
      for (const shown of [read.reports, [read.reports[0]]])
        expect(reportMarkdown(shown)).not.toMatch(/NaN|∞|Infinity|undefined/);
    }),
    { seed: 19, numRuns: 600 },
  );
  expect(opened).toBeGreaterThan(30);
});
