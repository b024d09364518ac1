import fc from 'fast-check';
import { expect, it } from 'vitest';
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
