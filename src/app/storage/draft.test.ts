import { afterEach, expect, test, vi } from 'vitest';
import { usePage } from '../session/page.ts';
import { deleteWork, writeWork } from './database.ts';
import { Draft, unsaved } from './draft.ts';
import { entryKeys, readEntry } from './journal.ts';
import { findWork, recoverWork } from './library.ts';

vi.mock('./database.ts');
vi.mock('./history.ts', () => ({ readHistory: async () => [], readVersions: async () => [], writeSnapshot() {} }));
vi.mock('./journal.ts');
vi.mock('./persist.ts');
vi.useFakeTimers();
afterEach(() => {
  usePage.setState({ notices: [] });
  unsaved.clear();
});

const said = () => usePage.getState().notices.map(({ text }) => text);

function edited(more = {}) {
  const work = { project: new Map([['a.wgsl', '']]), origin: 'folder', trusted: false, ...more };
  const draft = new Draft(work, { id: 'id', savedAt: 1, stamp: { writer: 'w', serial: 1 } });
  draft.change(work);
  return draft;
}

test('a refused delete keeps the last edits, unless a served folder’s disk has them', async () => {
  vi.mocked(deleteWork).mockRejectedValue(new Error('another tab has changed it'));
  const drafts = [edited(), edited({ owed: { folder: 'f', files: [] } })];
  for (const draft of drafts) await expect(draft.discard()).rejects.toThrow('another tab');
  expect(drafts.map((draft) => unsaved.has(draft))).toEqual([true, false]);
});

test('a tab that a newer Assay has shut out says so', async () => {
  vi.mocked(writeWork).mockRejectedValue(new DOMException('', 'VersionError'));
  expect(await edited().record()).toBe(false);
  expect(said()).toEqual([expect.stringMatching(/newer Assay.*reload/)]);
});

/** Puts in the journal an entry for each text, all of the project `old`. */
function left(texts, more = {}) {
  const entries = texts.map((text) => {
    const head = { id: 'old', title: 'Old', stamp: { writer: text, serial: 2 } };
    const save = { head, project: new Map([['a.wgsl', text]]), parent: null };
    return { save, stored: null, missing: [], remove: vi.fn(), ...more };
  });
  vi.mocked(entryKeys).mockReturnValue(texts);
  vi.mocked(readEntry).mockImplementation(async (key) => entries[texts.indexOf(key)]);
  return entries;
}

test('last keystrokes that became a fork, or lack their data, say so after the reload', async () => {
  left(['mine'], { missing: ['x.npy'] });
  vi.mocked(writeWork).mockResolvedValue('copy');
  expect(await recoverWork()).toEqual(new Map([['old', 'copy']]));
  expect(said()).toEqual([
    expect.stringContaining('saved as “Old (fork)”'),
    expect.stringContaining('without `x.npy`'),
  ]);
});

test('last keystrokes that the database refuses are at hand, and stay in the journal until it takes them', async () => {
  const stamp = { writer: 'mine', serial: 1 };
  const [mine, theirs] = left(['mine', 'theirs'], { stored: { head: { id: 'old', stamp }, project: new Map() } });
  vi.mocked(writeWork).mockRejectedValue(new DOMException('', 'QuotaExceededError'));
  await recoverWork();
  const drafts = await Promise.all([...unsaved].map(({ id }) => findWork(id)));
  expect(drafts.map(({ work }) => work.project.get('a.wgsl'))).toEqual(['mine', 'theirs']);
  expect(await drafts[0].record()).toBe(false);
  expect(mine.remove).not.toHaveBeenCalled();

  vi.mocked(writeWork).mockImplementation(async ({ head }) => head.id);
  expect(await drafts[0].record()).toBe(true);
  expect(vi.mocked(writeWork).mock.lastCall[0]).toMatchObject({ head: { id: 'old' }, parent: { stamp } });
  expect(mine.remove).toHaveBeenCalled();
  expect(theirs.remove).not.toHaveBeenCalled();
});
