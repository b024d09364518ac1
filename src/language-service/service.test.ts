import fc from 'fast-check';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixable } from './fixes.ts';
import { complete, outline, symbolAt } from './service.ts';
import { spanHolds } from './text.ts';

const ROOT = new URL('../../public/examples/', import.meta.url);
const EXAMPLES = ['blur', 'matmul', 'softmax', 'vector-add'].map((id) => {
  const folder = new URL(`${id}/`, ROOT);
  return new Map(readdirSync(folder).map((name) => [name, readFileSync(new URL(name, folder), 'utf8')]));
});
const PIECES = [
  ...'{}[]()<>:,.;"\'`#@-\n\t é😀\uE000\u2028\v',
  '',
  ': ',
  '- ',
  '::',
  '/*',
  '//',
  'fn ',
  'var<',
  'let ',
  'struct ',
  'export ',
  '```',
  '<N, ',
  '__proto__',
];

test('no position in a mutated example throws, and a suggestion replaces text at the cursor', () => {
  const edit = fc.record({ at: fc.nat(), cut: fc.nat(12), piece: fc.constantFrom(...PIECES) });
  let answered = 0;
  fc.assert(
    fc.property(
      fc.constantFrom(...EXAMPLES),
      fc.nat(),
      fc.array(edit, { minLength: 1, maxLength: 4 }),
      (example, pick, edits) => {
        const paths = [...example.keys()];
        const edited = pick % 2 ? 'contract.fkc.md' : paths[(pick >> 1) % paths.length];
        let [text, cursor] = [example.get(edited)!, 0];
        for (const { at, cut, piece } of edits) {
          const start = at % text.length;
          [text, cursor] = [text.slice(0, start) + piece + text.slice(start + cut), start + piece.length];
        }
        const project = new Map(example).set(edited, text);
        for (const file of new Set([edited, paths[pick % paths.length]])) {
          const lines = project.get(file)!.slice(0, cursor).split('\n');
          const query = { project, chosen: {}, file, line: lines.length, column: lines.at(-1)!.length + 1 };
          for (const found of [complete(query), symbolAt(query)].filter(Boolean)) {
            expect(spanHolds(found!.span, query)).toBe(true);
            answered++;
          }
          fixable(query);
          outline(project, file);
        }
      },
    ),
    { seed: 1, numRuns: 600 },
  );
  expect(answered).toBeGreaterThan(100);
});
