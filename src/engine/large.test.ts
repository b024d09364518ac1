import { expect, test } from 'vitest';
import { BLANK } from '../base/blank.ts';
import { engine, engineOn, outcome, project } from './testing.ts';

test("init's kernel works past 65,535 workgroups, and its output is read back whole", async () => {
  const contract = BLANK.get('contract.fkc.md').replace('len: 1001', `len: ${64 * 65_535 + 1}`);
  const { results } = await engine.run(new Map(BLANK).set('contract.fkc.md', contract), { timing: false });
  expect(results).toMatchObject([{ verdict: 'pass', findings: [] }]);
});

test('buffers that each fit may be too much together', async () => {
  const { maxStorageBufferBindingSize, maxBufferSize } = (await engine.adapter()).limits;
  const bytes = Math.min(maxStorageBufferBindingSize, maxBufferSize, 2 ** 30);
  const scratch = Array.from({ length: 1 + (4 * maxBufferSize) / bytes }, (_, i) => ({
    name: `s${i}`,
    shape: [bytes / 4],
  }));
  expect((await outcome({ variant: { scratch } })).said).toMatch(
    /^error\nlaunch-limit .*4 of the adapter's largest buffers/,
  );
});

test('a reference that runs out of time says how to go on', async () => {
  const callReference = async () => ({ ok: false, message: 'The reference was stopped.', stopped: true });
  const slow = engineOn({ callReference });
  const { results } = await slow.run(project({ len: 11 }), { timing: false });
  expect(results[0].findings[0].message).toMatch(/stopped\. .*`reference: VARIANT`/);
  await slow.dispose();
});
