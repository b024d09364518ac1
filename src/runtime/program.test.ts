import { setFloat16 } from '@petamoriken/float16';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { instantiate, wordBytes } from './program.ts';

const bytesAs = (type, value) =>
  wordBytes({ size: 4, words: [0], fields: [['v', 0, type, 'v']] }, new Map([['v', value]]));

it('rounds to an f16 as a library does', () => {
  const near = fc
    .integer({ min: -(2 ** 13), max: 2 ** 13 })
    .chain((n) => fc.integer({ min: -38, max: 5 }).map((e) => n * 2 ** e));
  const property = fc.property(fc.oneof(near, fc.double()), (value) => {
    const view = new DataView(new ArrayBuffer(4));
    setFloat16(view, 0, value, true);
    expect(bytesAs('f16', value)).toEqual(new Uint8Array(view.buffer));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

it.each([
  ['u32', -1],
  ['u32', 2 ** 32],
  ['i32', 2 ** 31],
  ['i32', 0.5],
  ['u32', NaN],
])('refuses what a %s cannot hold: %d', (type, value) => {
  expect(() => bytesAs(type, value)).toThrow(`"v" is of type ${type}, which cannot hold ${value}.`);
});

it('follows swaps through nested loops, and leaves empty launches out', () => {
  const launch = { shader: 0, workgroups: ['#2', 1, 1], bind: [{ buffer: 0, bytes: 4 }] };
  const inner = { repeat: ['+', '#1', 1], counter: '#2', steps: [launch, { swap: [0, 1] }] };
  const instance = instantiate([{ repeat: 'n', counter: '#1', steps: [inner] }], new Map([['n', 3]]));
  expect(instance.calls.map(({ workgroups, bind }) => [workgroups[0], bind[0].buffer])).toEqual([
    [1, 0],
    [1, 0],
    [2, 1],
  ]);
  expect([instance.finally(0), instance.iterations.get(inner)]).toEqual([0, 6]);
});

it('refuses an endless repeat at once', () => {
  expect(() => instantiate([{ repeat: 2 ** 40, counter: '#1', steps: [] }], new Map())).toThrow(
    'repeat over 65536 times',
  );
});
