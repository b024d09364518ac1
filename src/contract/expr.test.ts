import fc from 'fast-check';
import { expect, test } from 'vitest';
import { capture } from '../base/outcome.ts';
import { bareName, evaluate, namesOf, parseExpr } from './expr.ts';

const parse = (text, dialect?) =>
  parseExpr(text, { file: 'c', line: 1, column: 1, endLine: 1, endColumn: text.length + 1 }, dialect);
const scope = new Map(Object.entries({ len: 10, zero: 0, 'x.dim[1]': 7, 長さ: 3 }));
const value = (text) => evaluate(parse(text), scope);

function refusal(text, work = value) {
  const outcome = capture(() => work(text));
  if (outcome.ok) return 'accepted';
  const [{ code, column, endColumn, message }] = outcome.diagnostics;
  return `${code} «${text.slice(column - 1, endColumn - 1)}» ${message}`;
}

test.each([
  ['len / 4', 2.5],
  ['10 - 3 - 2 * -len % 6', 9],
  ['ceil(len / 4) + floor(-0.5)', 2],
  ['min(len, 3, 5) + max(1, 2) + pow(2, 3)', 13],
  ['ceil(log2(536870912))', 29],
  ['x.dim[len - 9] * 長さ', 21],
  ['1.5e3 + 2. + .5 + 1E-1', 1502.6],
  ['true + !false + !len', 2],
  ['1 || 0 && 0', 1],
  ['zero != 0 && len / zero > 1', 0],
  ['zero == 0 || len % zero', 1],
])('%s is %d', (text, expected) => expect(value(text)).toBe(expected));

test.each([
  [
    '1 + lem',
    'binding «lem» `lem` has no value here. Did you mean `len`? The names in scope are `len`, `zero`, `長さ`.',
  ],
  ['2 * x.dim[1 + 1]', '«x.dim[1 + 1]» `x.dim[2]` has no value here. Did you mean `x.dim[1]`?'],
  ['constructor', 'has no value'],
  ['toString(1)', 'There is no function'],
  ['1 + len / (zero)', 'binding «len / (zero)» `len / (zero)` divides by zero'],
  ['len % zero', 'divides by zero'],
  ['log2(-1) > 0', '«log2(-1)» `log2(-1)` is not a real number'],
  ['ceil(len, 2)', 'takes one argument, not 2'],
  ['flor(len)', 'Did you mean `floor`?'],
  ['len = 2', '«=» Expected an operator but found `=`. Compare with `==`.'],
  ['len ** 2', 'pow(a, b)'],
  ['1 < len < 5', 'do not chain'],
  ['(len', 'ends where `)` should follow'],
  [' ', 'is empty'],
  ['('.repeat(400) + '1' + ')'.repeat(400), 'nest at most'],
  ['-'.repeat(400) + '1', 'nest at most'],
  ['1+'.repeat(600) + '1', 'at most 1000 characters'],
])('refusal %#', (text, expected) => expect(refusal(text)).toContain(expected));

test("FKC's grammar has any call, and no exponent, logic or comparison", () => {
  const fkc = (text) => refusal(text, () => parse(text, 'fkc'));
  expect(['prod(x.shape) * 2.', 'f()', '-a[0][i + 1]'].map(fkc)).toEqual(Array(3).fill('accepted'));
  for (const text of ['1e3', '.5', 'a < b', '!a', 'a && b', 'é']) expect(fkc(text)).toContain('Expected');
});

test('names', () => {
  expect(namesOf(parse('ceil(b / a) + x.dim[b] + true'))).toEqual(['b', 'a', 'x.dim']);
  expect(['len', '-len', 'true', 'x.dim[0]'].map((text) => bareName(parse(text)))).toEqual(['len', ...Array(3)]);
});

test('precedence and association agree with JavaScript', () => {
  const { sum } = fc.letrec((tie) => ({
    atom: fc.oneof(
      { maxDepth: 3 },
      fc.integer({ min: 1, max: 9 }).map(String),
      tie('sum').map((inner) => `(${inner})`),
      tie('atom').map((inner) => `- ${inner}`),
    ),
    sum: fc
      .tuple(tie('atom'), fc.array(fc.tuple(fc.constantFrom(...'+-*/%'), tie('atom')), { maxLength: 3 }))
      .map((parts) => parts.flat(2).join(' ')),
  }));
  const agrees = (a, compare, b) => {
    for (const text of [a, `${a} ${compare} ${b}`]) {
      const outcome = capture(() => value(text));
      if (outcome.ok) expect(outcome.value).toBe(Number(new Function(`return ${text}`)()));
      else expect(outcome.diagnostics[0].message).toMatch(/divides by zero|characters/);
    }
  };
  fc.assert(fc.property(sum, fc.constantFrom('<', '<=', '>', '>=', '==', '!='), sum, agrees), {
    seed: 1,
    numRuns: 300,
  });
});

test('any text gives a number, or a refusal that lies within it', () => {
  const piece = fc.constantFrom(...'len x.dim min pow 0 1e9 . , ( ) [ ] - ! * / && < == 😀 \\'.split(' '), ' ');
  const holds = (text) => {
    const outcome = capture(() => value(text));
    if (outcome.ok) expect(outcome.value).not.toBeNaN();
    else expect(outcome.diagnostics[0].endColumn).toBeLessThanOrEqual(text.length + 1);
  };
  fc.assert(fc.property(fc.string({ unit: piece }), holds), { seed: 2, numRuns: 2000 });
});
