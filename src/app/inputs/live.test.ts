import { expect, test, vi } from 'vitest';
import { useSession } from '../session/store.ts';
import { requestSliderMove } from './live.ts';

const asked = vi.hoisted(() => []);

vi.mock('../session/scheduler.ts', () => ({
  core: () => ({
    async moveSlider(choice, { value }) {
      asked.push([choice.case, value]);
      return { ok: true, value: { files: [['c.fkc.md', String(value)]], case: `len=${value}`, notes: [], value } };
    },
  }),
}));

vi.mock('../session/runs.ts', () => ({
  choose: (choice) => useSession.setState({ choice, phase: 'running' }),
}));

const turn = (value) => requestSliderMove({ name: 'len', value, step: 1, onward: false });

test('a value that waits follows its case through a new name, and never goes into another case', async () => {
  useSession.setState({ choice: { case: 'len=1' } });
  turn(2);
  turn(3);
  await vi.waitUntil(() => useSession.getState().choice.case === 'len=2');
  useSession.setState({ phase: 'done' });
  await vi.waitUntil(() => useSession.getState().choice.case === 'len=3');

  turn(4);
  useSession.setState({ choice: { case: 'other' }, phase: 'done' });
  await vi.waitUntil(() => !useSession.getState().sliders.moving);
  expect(asked).toEqual([
    ['len=1', 2],
    ['len=2', 3],
  ]);
  expect(useSession.getState().sliders.held).toEqual({});
});
