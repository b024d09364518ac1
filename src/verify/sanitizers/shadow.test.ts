import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Clock, Shadow } from './shadow.ts';

test('the shadow finds a race just where comparing every pair does, however workgroups interleave', () => {
  const act = fc.constantFrom('read', 'read', 'read', 'read', 'barrier', 'barrier', 'write');
  const events = fc.array(fc.record({ group: fc.nat(2), lane: fc.nat(2), act }), { maxLength: 12 });
  const property = fc.property(events, fc.nat(2), (all, most) => {
    const made = [];
    const clashes = [];
    const shadow = new Shadow({ clash: (other) => clashes.push([made[other], made.at(-1)]), grow: () => true });
    const clockAt = (first, horizon) => Object.assign(new Clock(), { first, end: first + 3, horizon });
    // An earlier dispatch has left its marks.
    for (const use of ['write', 'read']) shadow[use](7, clockAt(1, 1), 1, 99);
    const clocks = [4, 7, 10].map((first) => clockAt(first, 4));
    for (const { lane, act, ...event } of all) {
      const group = Math.min(event.group, most);
      const clock = clocks[group];
      const writes = act === 'write';
      if (act === 'barrier') clock.epoch++;
      else
        shadow[writes ? 'write' : 'read'](
          7,
          clock,
          clock.first + lane,
          made.push({ group, epoch: clock.epoch, lane, writes }) - 1,
        );
    }
    const race = (a, b) =>
      (a.writes || b.writes) && (a.group !== b.group || (a.epoch === b.epoch && a.lane !== b.lane));
    expect(clashes.every(([a, b]) => race(a, b))).toBe(true);
    expect(clashes.length > 0).toBe(made.some((a) => made.some((b) => race(a, b))));
  });
  fc.assert(property, { seed: 6, numRuns: 10_000 });
});
