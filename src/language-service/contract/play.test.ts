import { expect, test } from 'vitest';
import { contract, offers } from '../testing.ts';

test.each([
  ['{ ‸ }', 'steps_per_frame'],
  ['{ feed: { ‸ } }', 'out'],
  ['{ feed: { out: ‸ } }', 'x'],
  ['{ show: ‸ }', 'out'],
  ['{ show: { ‸ } }', 'points'],
  ['{ show: { points: ‸ } }', 'x'],
  ['{ bind: { ‸ } }', 'gain'],
  ['{ bind: { gain: ‸ } }', 'pointer_x'],
])('play: %s offers %s', (text, name) => {
  expect(offers(contract('reference: ref.js', `play: ${text}`))).toContain(name);
});
