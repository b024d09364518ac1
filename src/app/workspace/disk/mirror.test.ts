import fc from 'fast-check';
import { expect, test } from 'vitest';
import { digest } from '../../../base/digest.ts';
import { Mirror, withFile } from './mirror.ts';
import { Refused } from './remote.ts';

/** A page and a folder. `during` holds what happens in the middle of the next write or wait. */
async function pair(files: object) {
  const disk = new Map(Object.entries(files));
  const during = {};
  const happen = (name) => {
    const event = during[name];
    delete during[name];
    event?.();
  };
  const remote = {
    list: async () => new Map([...disk].map(([path, text]) => [path, digest(text)])),
    read: async (path) => ({ content: disk.get(path), tag: digest(disk.get(path)) }),
    async write(path, content, over) {
      happen('write');
      if ((disk.has(path) ? digest(disk.get(path)) : undefined) !== over) throw new Refused('changed', 412);
      if (content === undefined) disk.delete(path);
      else disk.set(path, content);
      happen('reply');
    },
  };
  const open = async () => {
    const mirror = new Mirror(remote, { onPull() {}, onSend() {}, settle: async () => happen('settle') });
    await mirror.pull();
    return mirror;
  };
  const self = {
    ...{ disk, during, mirror: await open() },
    edit: (path, text) => void (self.mirror.project = withFile(self.mirror.project, path, text)),
    round: () => self.mirror.pull().then(() => self.mirror.push()),
    async reload() {
      const { owed, project } = self.mirror;
      self.mirror = await open();
      self.mirror.resume(owed, project);
    },
  };
  return self;
}

const fail = (error) => () => {
  throw error;
};

test('a file that is away for a moment, as an editor saves it, is not deleted', async () => {
  const { disk, during, mirror, round } = await pair({ a: 'old' });
  disk.delete('a');
  during.settle = () => disk.set('a', 'new');
  await round();
  expect(mirror.project.get('a')).toBe('old');
  await round();
  expect(mirror.project.get('a')).toBe('new');
});

test('a write whose reply was lost is no conflict, even after more typing and a reload', async () => {
  const both = await pair({ a: '' });
  both.edit('a', '1');
  both.during.reply = fail(new Error('gone'));
  await expect(both.round()).rejects.toThrow('gone');
  both.edit('a', '12');
  await both.reload();
  await both.round();
  expect([both.disk.get('a'), both.mirror.owed]).toEqual(['12', []]);
});

test('a change that slips in before a write is a conflict', async () => {
  const { disk, during, mirror, round, edit } = await pair({ a: '' });
  edit('a', 'page');
  during.write = () => disk.set('a', 'disk');
  await round();
  await round();
  expect([mirror.project.get('a'), disk.get('a'), mirror.conflicts.get('a').content]).toEqual(['page', 'disk', 'disk']);
});

test('a renamed file stays on disk until its new name is there', async () => {
  const { disk, during, mirror, round, edit } = await pair({ a: 'text' });
  edit('a', undefined);
  edit('b', 'text');
  during.write = fail(new Refused('the disk is full', 422));
  await round();
  expect([[...disk.keys()], [...mirror.refusals]]).toEqual([['a'], [['b', 'the disk is full']]]);
  await round();
  expect([[...disk.keys()], [...mirror.refusals]]).toEqual([['b'], []]);
});

test('no text is lost unless its side replaced it or it lost a choice, and the two end alike', () => {
  const step = fc.record({
    what: fc.constantFrom('page', 'disk', 'round', 'round', 'reload', 'cut'),
    path: fc.constantFrom('a', 'b'),
    deletes: fc.boolean(),
  });
  const run = fc.asyncProperty(
    fc.array(step, { maxLength: 25, size: 'max' }),
    fc.constantFrom('page', 'disk'),
    async (steps, side) => {
      const both = await pair({ a: 'first' });
      const alive = new Set(['first']);
      for (const [i, { what, path, deletes }] of steps.entries()) {
        const text = deletes ? undefined : `text ${i}`;
        if (what === 'page' || what === 'disk') {
          alive.delete((what === 'page' ? both.mirror.project : both.disk).get(path));
          if (text) alive.add(text);
          if (what === 'page') both.edit(path, text);
          else if (text) both.disk.set(path, text);
          else both.disk.delete(path);
        } else if (what === 'reload') await both.reload();
        else {
          if (what === 'cut') both.during.reply = fail(new Error('gone'));
          await both.round().catch(({ message }) => expect(message).toBe('gone'));
          delete both.during.reply;
        }
        expect([...both.disk.values(), ...both.mirror.project.values()]).toEqual(expect.arrayContaining([...alive]));
      }
      await both.round();
      for (const path of [...both.mirror.conflicts.keys()]) both.mirror.choose(path, side);
      await both.round();
      expect([both.mirror.project, both.mirror.owed]).toEqual([both.disk, []]);
    },
  );
  return fc.assert(run, { seed: 1, numRuns: 300 });
});
