import { expect, it, vi } from 'vitest';
import { engine, project } from '../engine/testing.ts';

vi.mock('./types.ts', () => ({ MAX_PAGE_BYTES: 400 }));

it.each([
  [100, ['wgsl', 'module', 'page'], []],
  [101, ['wgsl', 'module'], [{ code: 'export-limit', severity: 'warning' }]],
])('leaves out only the page past the limit, which drawn inputs do not count for: %i', async (len, kinds, said) => {
  const { made, diagnostics } = await engine.export(project({ len }), { policy: { mode: 'disabled' } });
  expect(made.files.map(({ kind }) => kind)).toEqual(kinds);
  expect(diagnostics).toMatchObject(said);
});
