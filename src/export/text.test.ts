import fc from 'fast-check';
import { expect, it } from 'vitest';
import { unroll } from './embedded/runner.ts';
import { fold } from './fold.ts';
import { isSealed, sealed } from './seal.ts';
import { comment, htmlJson, htmlText, literal, stemOf } from './text.ts';

const PIECES = [
  '</script>',
  '<!--',
  '<script',
  '`',
  '${',
  '$',
  '{',
  '*/',
  '\\',
  '\u2028',
  '\r',
  '\n',
  '"',
  '\ud800',
  '\0',
  'é',
  'a',
  '../',
];
const hostile = fc.string({ unit: fc.constantFrom(...PIECES) });
const holds = (...args) => fc.assert(fc.property(...args), { seed: 1, numRuns: 300 });

it('keeps any text as text', () => {
  holds(hostile, (text) => {
    const value = { [`k${text}`]: [text] };
    expect(new Function(`${comment([`Case ${text}`])}return ${literal(value)}`)()).toEqual(value);
    expect(JSON.parse(htmlJson(value))).toEqual(value);
    expect(comment([text]) + literal(value) + htmlJson(value)).not.toMatch(/<\/|<!|\*\//);
    expect(htmlText(text)).not.toMatch(/[<>"]/);
    expect(stemOf([text, text.repeat(9)])).toMatch(/^\w[\w-]{2,86}$/);
  });
});

it('names files plainly, and keeps names apart that lose letters', () => {
  expect(stemOf(['matmul', 'square[m=64,n=64]'])).toBe('matmul-square-m-64-n-64');
  expect(stemOf(['k', 'a大'])).not.toBe(stemOf(['k', 'a小']));
  expect(stemOf(['nul', ''])).not.toBe('nul');
});

it('knows its own files, in the form that is out there, and no edit of them', () => {
  expect(sealed('a.ts', 'abc\n')).toBe('abc\n// assay-export edeaaff3f1774ad2\n');
  expect(isSealed('a.html', sealed('a.html', 'abc\n'))).toBe(true);
  for (const text of ['', '\n', 'abc\n', `x${sealed('a.ts', 'abc\n')}`, `${sealed('a.ts', 'abc\n')}x`])
    expect(isSealed('a.ts', text)).toBe(false);
});

const launch = (shader, word, buffer = 0) => ({
  shader,
  workgroups: [1, 1, 1],
  bind: [{ words: [word] }, { buffer, bytes: 4 }],
});
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i)).flat();

it('folds launches into steps that unroll to the same', () => {
  const run = fc.tuple(fc.nat(2), fc.nat(7), fc.integer({ min: -1, max: 1 }), fc.integer({ min: 1, max: 2 }));
  holds(fc.array(run, { maxLength: 4 }), fc.nat(5), fc.nat(1), (runs, outer, drift) => {
    const launches = times(outer, (round) =>
      runs.flatMap(([shader, count, step, sides]) =>
        times(count, (i) => launch(shader, 9 + step * i + drift * round, i % sides)),
      ),
    );
    const again = [];
    unroll(fold(launches), ({ shader, bind }, value) =>
      again.push(launch(shader, value(bind[0].words[0]), bind[1].buffer)),
    );
    expect(again).toEqual(launches);
  });
});

it('folds a repeat with a swap inside a repeat that counts', () => {
  const launches = times(100, (round) => [launch(0, round), ...times(300, (i) => launch(1, i, i % 2))]);
  const inner = { repeat: 150, steps: [launch(1, [0, 2], 0), launch(1, [1, 2], 1)] };
  expect(fold(launches)).toEqual([{ repeat: 100, steps: [launch(0, [0, 1]), inner] }]);
});
