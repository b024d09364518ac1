import { afterEach, expect, test, vi } from 'vitest';
import { usePage } from '../session/page.ts';
import { readProgress, recordProgress } from './progress.ts';

// Browsers hold this, so it must be read for ever.
const VERSION_1 = {
  'assay.lessons.1.solved.assay/map': 'true',
  'assay.lessons.1.hints.assay/map': '2',
  'assay.lessons.1.work.assay/map': '"1x2y3z"',
};

function store(entries = {}) {
  vi.stubGlobal('localStorage', {
    getItem: (key) => entries[key] ?? null,
    setItem: (key, value) => (entries[key] = value),
    removeItem: (key) => delete entries[key],
  });
  return entries;
}
const facts = (id) => [readProgress(id, 'solved'), readProgress(id, 'hints'), readProgress(id, 'work')];

afterEach(() => vi.unstubAllGlobals());

test('version 1 is read and written', () => {
  store({ ...VERSION_1 });
  expect(facts('assay/map')).toEqual([true, 2, '1x2y3z']);
  expect(facts('assay/guards')).toEqual([undefined, undefined, undefined]);
  const written = store();
  recordProgress('assay/map', 'solved', true);
  recordProgress('assay/map', 'hints', 2);
  recordProgress('assay/map', 'work', '1x2y3z');
  expect(written).toEqual(VERSION_1);
});

test('a write keeps what another tab has written meanwhile', () => {
  const entries = store();
  recordProgress('assay/map', 'hints', 1);
  Object.assign(entries, VERSION_1);
  recordProgress('assay/map', 'work', undefined);
  expect(facts('assay/map')).toEqual([true, 2, undefined]);
});

test('a damaged fact is absent, and the others stay', () => {
  store({ ...VERSION_1, 'assay.lessons.1.hints.assay/map': '{', 'assay.lessons.1.work.assay/map': '7' });
  expect(facts('assay/map')).toEqual([true, undefined, undefined]);
});

test('a blocked store is said aloud, and progress lasts for the page', () => {
  const refuse = () => {
    throw new Error('Access is denied.');
  };
  vi.stubGlobal('localStorage', { getItem: refuse, setItem: refuse });
  recordProgress('assay/scan', 'solved', true);
  expect(facts('assay/scan')).toEqual([true, undefined, undefined]);
  expect(usePage.getState().notices).toMatchObject([{ tone: 'error', text: expect.stringContaining('denied') }]);
});
