import { expect, test } from 'vitest';
import { untried } from '../../tune/results.ts';
import { rankingOf } from './ranking.ts';
import { afterEvents, markStale } from './sheets.ts';

const problem = (name) => ({ kernel: 'k', case: name, dtypes: ['F32'] });
const timed = (id, medianNs, ratio) => ({
  ...untried({ id, variant: id, config: {} }),
  status: 'measured',
  medianNs,
  ratio,
});
const told = (...candidate) => ({ kind: 'candidate', candidate: timed(...candidate) });
const lead = (id) => ({ kind: 'lead', lead: { id } });
const decision = (name, source, candidates = null) => ({
  kind: 'decision',
  decision: {
    ...{ ...problem(name), source, winner: { variant: 'b', config: {} }, baseline: { variant: 'a', config: {} } },
    ...{ candidates: candidates ?? [], search: candidates && { leads: [{ id: 'a' }, { id: 'b' }] } },
  },
});
const EMPTY = { sheets: [], open: null };
const order = (sheet) => rankingOf(sheet).map(({ id, slowdown, best }) => [id, slowdown, best]);

// The machine slowed down while `b` was timed, so its median is the greater although it won its pairs.
const SEARCH = [
  { kind: 'problem', problem: problem('one') },
  ...[told('a', 9, 1), lead('a'), told('b', 20, 1), told('a', 10, 1), lead('b')],
  decision('one', 'tuned', [timed('a', 10, 2), timed('b', 20, 1)]),
  { kind: 'problem', problem: problem('two') },
  ...[told('a', 30, 1), lead('a'), told('c', 10, 1), lead('c')],
];

test('events make the same sheets however they are batched', () => {
  const whole = afterEvents(EMPTY, SEARCH);
  for (const cut of SEARCH.keys())
    expect(afterEvents(afterEvents(EMPTY, SEARCH.slice(0, cut)), SEARCH.slice(cut))).toEqual(whole);
  const [decided, open] = whole.sheets.map(order);
  expect(decided).toEqual([
    ['b', 1, true],
    ['a', 2, false],
  ]);
  expect(open).toEqual([
    ['c', 1, true],
    ['a', 3, false],
  ]);
});

test('after an edit a miss keeps the old figures as out of date, and a hit replaces them', () => {
  const { sheets } = afterEvents(EMPTY, SEARCH);
  const edited = { sheets: markStale(sheets), open: null };
  expect(edited.sheets[0].answer).toBeNull();
  const [missed] = afterEvents(edited, [decision('one', 'cache-miss')]).sheets;
  expect(missed).toMatchObject({ stale: true, answer: { source: 'cache-miss' }, candidates: sheets[0].candidates });
  const [hit] = afterEvents(edited, [decision('one', 'memory-cache', [timed('b', 5, 1)])]).sheets;
  expect(hit).toMatchObject({ stale: false, candidates: [{ medianNs: 5 }] });
});
