import fc from 'fast-check';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { EVERYTHING } from '../testing.ts';
import { tokenize } from './lexer.ts';
import { parse, parsePartial } from './parser.ts';

const errors = (text) => parse(text, 'k.wgsl').diagnostics?.map(({ line, message }) => `${line}: ${message}`) ?? [];
const names = (text) => parsePartial(tokenize(text, 'k.wgsl'), 'k.wgsl').module.declarations.map(({ name }) => name);

const ROOT = new URL('../../../public/examples/', import.meta.url);
const SHADERS = readdirSync(ROOT, { recursive: true })
  .filter((path) => path.endsWith('.wgsl'))
  .sort()
  .map((path) => readFileSync(new URL(path, ROOT), 'utf8'));

it('reports every mistake of a file, in order', () => {
  const text = `struct Pair {
  low: f32
  high f32,
}
const a = 1.0u;
@compute @workgroup_size(64
fn main(id vec3u) {
  let b = 1
  out[0] = b ? 1 : 2;
  if b > {
    b +;
  } else {
    let c = 1 & 2 | 3;
  }
}
let d = 1;`;
  expect(errors(text)).toEqual([
    '2: Expected `,` or `}`, but found `high`.',
    '5: `1.0u` is not a WGSL number.',
    '6: Expected `,` or `)`, but found `fn`.',
    '7: Expected `:`, but found `vec3u`.',
    '8: Expected `;`, but found `out`.',
    '9: WGSL has no `?:`. Write `select(if_false, if_true, condition)`.',
    '10: Expected an expression, but found `{`.',
    '11: Expected `=`, but found `+`.',
    '13: WGSL needs parentheses to mix `&` and `|`.',
    '16: Outside a function, write `const` in place of `let`.',
  ]);
  expect(names(text)).toEqual(['Pair', 'a', 'main']);
});

it.each([
  'if (a)\n    return;\n  else\n    b = 1;',
  'if a\n    b = 1;\n  } else {\n    b = 2;\n  }',
  'if a {\n    b = 1;',
  'b = 1; }\n  let c = 2;\n  var d = 3;\n  d = 4;',
  'iff (a) {\n    b = 1;\n  } else {\n    b = 2;\n  }',
  'swich (a) {\n    case 0: {}\n    default: {}\n  }',
  'switch a {\n    case 0:\n      b = 1;\n      break;\n    default: {}\n  }',
  'for (int i = 0;\n      i < 4;\n      i++) {\n    b = 1;\n  }',
  'let loop = 1;',
  'let b = {\n    1,\n    2,\n  };',
  'let b = f(\n    1 2,\n    3,\n  );',
  'fn inner() {\n    b = 1;\n  }',
  'let b = a ‹ 2;',
])('one mistake is one error, and the next declaration is read: %j', (body) => {
  const text = `fn f() {\n  ${body}\n  return;\n}\n@compute @workgroup_size(1)\nfn g() {}\n`;
  expect(errors(text)).toHaveLength(1);
  expect(names(text).at(-1)).toBe('g');
  expect(errors(`${text}const h = ;`)).toHaveLength(2);
});

it('an open comment hides the rest of the file, and is the only error', () => {
  expect(errors('fn f() {\n  if a {\n    /* b\n  }\n}')).toEqual(['3: This comment has no closing `*/`.']);
});

it('shows 20 errors, says that there are more, and reads on', () => {
  expect(errors('const a = ;\n'.repeat(20)).at(-1)).toContain('20: Expected an expression');
  const text = `${'const a = ;\n'.repeat(50_000)}fn last() {}`;
  expect(errors(text).slice(20)).toEqual([expect.stringContaining('21: This file has more than 20 syntax errors.')]);
  expect(names(text).at(-1)).toBe('last');
});

describe('properties', () => {
  it('an example that loses one token has one error at most', () => {
    fc.assert(
      fc.property(fc.constantFrom(...SHADERS), fc.nat(), (shader, pick) => {
        const tokens = tokenize(shader, '');
        const { line, column, endColumn } = tokens[pick % tokens.length].span;
        const lines = shader.split('\n');
        lines[line - 1] = `${lines[line - 1].slice(0, column - 1)} ${lines[line - 1].slice(endColumn - 1)}`;
        expect(errors(lines.join('\n')).slice(1), lines[line - 1]).toEqual([]);
      }),
      { seed: 1, numRuns: 3000 },
    );
  });

  it('any damage is read to the end, looking at each token a bounded number of times', () => {
    const pieces = [...new Set(EVERYTHING.split(/\b/)), ...'{}()<>;:,@?#\n', '/*', '😀'];
    const edit = fc.record({
      at: fc.nat(),
      cut: fc.nat(40),
      piece: fc.constantFrom(...pieces),
      times: fc.constantFrom(1, 1, 2, 400),
    });
    fc.assert(
      fc.property(fc.array(edit, { minLength: 1, maxLength: 8 }), (edits) => {
        let text = EVERYTHING;
        for (const { at, cut, piece, times } of edits) {
          const start = at % text.length;
          text = text.slice(0, start) + piece.repeat(times) + text.slice(start + cut);
        }
        const tokens = tokenize(text, 'k.wgsl');
        let reads = 100 * tokens.length;
        const counted = new Proxy(tokens, {
          get: (all, key) => (reads-- > 0 ? all[key] : expect.unreachable('The parser goes round in circles.')),
        });
        const lines = parsePartial(counted, 'k.wgsl').diagnostics.map(({ line }) => line);
        expect(lines).toEqual([...new Set(lines)].sort((a, b) => a - b).slice(0, 21));
      }),
      { seed: 2, numRuns: 600 },
    );
  });
});
