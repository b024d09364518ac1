import { afterEach, expect, test, vi } from 'vitest';
import { useNotices } from '../notices/store.ts';
import { deleteWork, writeWork } from './database.ts';
import { Draft, unsaved } from './draft.ts';
import { recoverWork } from './library.ts';

vi.mock('./database.ts');
vi.mock('./history.ts', () => ({ readHistory: async () => [], readVersions: async () => [], writeSnapshot() {} }));
vi.mock('./journal.ts', () => ({ entryKeys: () => ['key'], finishEntry: async () => ['old', 'copy'] }));
vi.useFakeTimers();
afterEach(() => useNotices.setState({ notices: [] }));

const said = () => useNotices.getState().notices.map(({ text }) => text);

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

test('last keystrokes that became a copy say so after the reload', async () => {
  expect(await recoverWork()).toEqual(new Map([['old', 'copy']]));
  expect(said()).toEqual([expect.stringContaining('saved as a copy')]);
});
