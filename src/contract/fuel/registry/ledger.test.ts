import { expect, test } from 'vitest';
import { applyLedger } from './backing.ts';
import { parseLedger } from './ledger.ts';
import { ask, candidates, cost, ledger, ledgerText } from './testing.ts';

const STABLE = 'bit_stable_on_same_hardware';
const CHANGED = { cost: cost('flops: "2 * n"') };
const standings = (...args: Parameters<typeof applyLedger>) =>
  applyLedger(...args).candidates.map(({ backing }) => backing!.standing);

test('hashes that one double would confuse stay apart', () => {
  const [a, b] = candidates({
    a: { kernel_revision_hash: 'fffffffffffffffe' },
    b: { kernel_revision_hash: 'ffffffffffffffff' },
  });
  expect(standings([a!, b!], ledger([b!, 'max_ulp']))).toEqual(['unbacked', 'backed']);
});

test('one claim without a pass costs a record all its precision, and the query honours that', () => {
  const precision = `{ max_ulp: 0, ${STABLE}: true }`;
  const all = candidates({ half: { precision }, failed: { precision }, whole: { precision, ...CHANGED } });
  const [half, failed, whole] = all;
  const measured = ledger(
    [half!, STABLE],
    [failed!, STABLE],
    [failed!, 'max_ulp', { result: 'fail' }],
    [whole!, STABLE],
    [whole!, 'max_ulp'],
  );
  const floor = { bitStable: true };
  expect(ask(all, { floor }).order[0]).toBe('half wins');
  const { order, candidates: ranked } = ask(applyLedger(all, measured).candidates, { floor });
  expect(order).toEqual(['whole wins', 'half precision', 'failed precision']);
  expect(ranked[1]!.why).toContain('unaudited');
});

test('a measurement backs only its own backend and dtypes', () => {
  const [a] = candidates({ a: {} });
  const elsewhere = ledger([a!, 'max_ulp', { backend: 'Cuda' }], [a!, 'max_ulp', { dtypes: ['F32'] }]);
  expect(applyLedger([a!], elsewhere)).toMatchObject({ unmatched: 2, candidates: [{ downgraded: true }] });
});

test('changing a hashed field makes a record stale; changing a bound does not', () => {
  const [a] = candidates({ a: {} });
  const measured = ledger([a!, 'max_ulp']);
  expect(standings(candidates({ a: { precision: '{ max_ulp: 5 }' } }), measured)).toEqual(['backed']);
  expect(applyLedger(candidates({ a: CHANGED }), measured)).toMatchObject({
    unmatched: 0,
    candidates: [{ downgraded: true, backing: { standing: 'stale', measuredAt: [a!.record.revision] } }],
  });
});

test('a label that names only the source makes stale the one section that fits, or one known to be edited', () => {
  const [a] = candidates({ a: {} });
  const measured = ledger([a!, 'max_ulp', { kernel_ref: 'portable' }]);
  expect(standings(candidates({ a: CHANGED }), measured)).toEqual(['stale']);
  const two = candidates({ a: CHANGED, b: {} });
  expect(standings(two, measured)).toEqual(['unbacked', 'unbacked']);
  expect(standings(two, measured, ({ section }) => (section === 'a' ? [a!.record.revision] : []))).toEqual([
    'stale',
    'unbacked',
  ]);
});

const GOOD = ledgerText([candidates({ a: {} })[0]!, 'max_ulp']);

test.each([
  ['', 1, 'A ledger is JSON'],
  [GOOD.slice(0, -1), 13, 'A ledger is JSON'],
  ['{}', 1, 'a list of measurements'],
  ['[\n1]', 2, 'Measurement 1 must be an object'],
  [GOOD.replace('"backend"', '"other"'), 2, 'has no `backend`'],
  [GOOD.replace(/: \d+/, ': 1.5e19'), 9, 'whole number below 2^64'],
  [GOOD.replace(/: \d+/, `: ${2n ** 64n}`), 9, 'whole number below 2^64'],
  [GOOD.replace('"pass"', '"passed"'), 11, 'unknown `result`'],
  ['['.repeat(200_000), 1, 'nests too deep'],
])('bad ledger %# is refused at its line', (text, line, message) => {
  expect(parseLedger('l.json', text)).toMatchObject({
    diagnostics: [{ line, message: expect.stringContaining(message) }],
  });
});
