import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isError } from '../base/diagnostic.ts';
import { contentOf } from '../base/project.ts';
import { resolveContract, resolveProject } from './resolve.ts';
import { cpu, FILES, FRONT, inputs, outputs, report, resolve, webGpu, X } from './testing.ts';

const outcomes = (text) => resolve(text).sections.map(({ outcome }) => outcome);

describe('files as people save them', () => {
  const text = FRONT + cpu() + webGpu({ backend: 'webgpu', blurb: '写し 😀', cost: '{ flops: oops }' });

  test.each([
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['a BOM', `\uFEFF${text}`],
    ['no last line end', text.trimEnd()],
  ])('%s changes nothing', (_, saved) => {
    expect(outcomes(saved)).toEqual(['resolved', 'resolved']);
    expect(resolve(saved)).toEqual(resolve(text));
  });

  test.each([
    [`\n\n${FRONT}${cpu()}`, ['resolved'], 'warning FrontMatterNotFirst'],
    [
      `# Title\n${FRONT}${cpu()}`,
      ['rejected'],
      'MalformedFrontMatter «fkc_version: 1» Front matter must open the file',
    ],
    [FRONT.slice(0, -4) + cpu(), ['rejected'], 'MalformedFrontMatter «---» The front matter is never closed'],
    [FRONT.replace(': 1', ': 2') + cpu(), ['rejected'], 'UnsupportedVersion «2»'],
    [FRONT.replace('name: demo,', '') + cpu(), ['rejected'], 'needs `provider.name`'],
    [cpu({ backend: 'Cpu' }), ['rejected'], 'MalformedFrontMatter «Cpu»'],
    [FRONT + cpu({ backend: 'WebGpy' }), ['resolved'], 'Did you mean `WebGpu`?'],
    [FRONT + cpu().replace('## ', '# '), ['rejected'], 'OrphanFkcBlock'],
    [FRONT + cpu() + cpu().replace('## ', '') + cpu(), ['rejected', 'rejected', 'resolved'], 'MultipleFkcBlocks'],
    [`${FRONT}## Empty\n${cpu()}`, ['resolved'], 'MissingFkcBlock «## Empty»'],
    [webGpu().slice(0, -4) + webGpu({ kernel: 'next' }), ['rejected', 'resolved'], 'never closed'],
    [webGpu().replace('fkc', ' FKC'), [], 'must be exactly'],
    ['# Only prose', [], 'has no block'],
    ['```fkc\n```', ['rejected'], 'must be a mapping, not empty'],
    [[...webGpu()].join('\0'), [], 'Save it as UTF-8'],
    [webGpu({ cost: '\n\u00A0\u00A0flops: 1' }), ['rejected'], 'no-break or wide space'],
    [webGpu({ where: '[x.dim[0] > 1]' }), ['rejected'], 'quote an expression that has brackets'],
    [webGpu({ blurb: 'a: b' }), ['rejected'], 'quote a value that holds'],
  ])('the cause is named: %#', (text, expected, cause) => {
    expect(outcomes(text)).toEqual(expected);
    expect(report(text)[0]).toContain(cause);
  });

  test.each([
    ['c.fkc.md', 'Encoding'],
    ['a.wgsl', 'binding'],
    ['ref.js', 'reference'],
  ])('%s in UTF-16 or Latin-1 is kept as it is, and named', (path, code) => {
    for (const bytes of [Buffer.from('\uFEFF// 5 µs', 'utf16le'), Buffer.from('// 5 µs', 'latin1')]) {
      expect(contentOf(path, bytes)).toBe(bytes);
      const message = expect.stringContaining(`\`${path}\` is not UTF-8`);
      expect(resolve(webGpu(), { [path]: bytes }).diagnostics).toMatchObject([{ code, message }]);
    }
  });

  test('beside a WebGpu section, headings and other front matter are prose', () => {
    expect(report(`---\ntitle: Copy\n---\n## Why\n## How\n${webGpu()}${webGpu({ kernel: 'other' })}`)).toEqual([]);
  });

  test('a block that does not parse keeps its name and lines', () => {
    expect(resolve(`\n${webGpu({ where: '[' })}`).sections).toMatchObject([
      { kernel: 'copy', line: 2, endLine: 10, records: [] },
    ]);
  });
});

describe('projects', () => {
  test('need a contract', () => {
    expect(resolveProject(new Map()).diagnostics).toMatchObject([{ code: 'NoContract' }]);
    expect(resolveContract('gone.fkc.md', new Map()).diagnostics).toMatchObject([{ code: 'NoContract' }]);
  });

  test('a kernel name is used once among WebGpu sections', () => {
    const { kernels, sections, diagnostics } = resolve(webGpu(), {
      'd.fkc.md': webGpu(),
      'e.fkc.md': FRONT + cpu({ kernel: 'copy' }),
    });
    expect(kernels).toHaveLength(1);
    expect(sections.map(({ outcome }) => outcome)).toEqual(['resolved', 'rejected', 'resolved']);
    expect(diagnostics).toMatchObject([
      { file: 'd.fkc.md', code: 'DuplicateKernel', message: expect.stringContaining('c.fkc.md:2') },
    ]);
  });

  test('paths are relative to their contract', () => {
    const text = webGpu({ reference: '../ref.js::copy', variants: '[{ variant: v, entry_point: ./k/a.wgsl::f }]' });
    const { kernels, diagnostics } = resolveContract(
      'sub/c.fkc.md',
      new Map(Object.entries({ ...FILES, 'sub/c.fkc.md': text, 'sub/k/a.wgsl': '' })),
    );
    expect(diagnostics).toEqual([]);
    expect(kernels[0].reference).toMatchObject({ file: { path: 'ref.js' }, exportName: 'copy' });
    expect(kernels[0].variants[0].steps).toMatchObject([{ file: { path: 'sub/k/a.wgsl' }, entry: 'f' }]);
  });

  test('a missing file is an error that rejects nothing, and goes when the file comes', () => {
    const text = webGpu({
      reference: 'gone.js',
      cases: '[{ dims: { len: [1, 2] }, inputs: { x: { file: x.npy } } }]',
      variants: '[{ variant: v, entry_point: aa.wgsl }]',
    });
    expect(outcomes(text)).toEqual(['resolved']);
    expect(report(text)).toEqual([
      expect.stringMatching(/^reference «gone.js» The project has no file `gone.js`/),
      'binding «x.npy» The project has no file `x.npy`.',
      'binding «aa.wgsl» The project has no file `aa.wgsl`. Did you mean `a.wgsl`?',
    ]);
    expect(resolve(text, { 'gone.js': '', 'x.npy': new Uint8Array(), 'aa.wgsl': '' }).diagnostics).toEqual([]);
  });

  test('an edit parses its own contract again, and no other', () => {
    const parsed = (files) =>
      resolve(webGpu(), { 'd.fkc.md': webGpu({ kernel: 'd' }), ...files }).kernels.map(({ inputs }) => inputs);
    const before = parsed({});
    const reused = (files) => parsed(files).map((inputs, i) => inputs === before[i]);
    expect(reused({ 'a.wgsl': '// edited' })).toEqual([true, true]);
    expect(reused({ 'd.fkc.md': webGpu({ kernel: 'e' }) })).toEqual([true, false]);
  });
});

describe("a stranger's text", () => {
  const many = (count, item) => Array.from({ length: count }, (_, i) => item(i));
  const sweep = `[{ dims: { len: [${many(1000, String)}] } }]`;

  test.each([
    ['flow nesting', webGpu({ notes: '['.repeat(200_000) }), 'nest at most'],
    ['block nesting', webGpu({ notes: `\n${'- '.repeat(100_000)}` }), 'nest at most'],
    ['an alias bomb', webGpu({ notes: `[&a0 [x], ${many(40, (i) => `&a${i + 1} [*a${i}, *a${i}]`)}]` }), 'Anchors'],
    ['a long block', webGpu({ notes: 'x'.repeat(2 ** 18) }), 'A block may have at most'],
    ['a long file', ' '.repeat(2 ** 22 + 1), 'characters'],
    ['many sections', '```fkc\n```\n'.repeat(10_001), 'sections'],
    ['many keys', webGpu({ notes: `{ ${many(300, (i) => `k${i}: 1`)} }` }), '256 keys'],
    ['a long name', webGpu({ kernel: 'k'.repeat(256) }), 'at most 255 characters'],
    [
      'a high rank',
      webGpu({ accept: inputs(`name: x, dtypes: [F32], shape: [${many(9, () => 1)}]`) }),
      'at most 8 items',
    ],
    [
      'many dims',
      webGpu({ return: outputs(`name: out, shape: [${many(70, (i) => `d${i}`).join('+')}]`) }),
      'at most 64 dims',
    ],
    ['many variants', webGpu({ variants: `[${many(101, () => '{}')}]` }), 'at most 100 variants'],
    ['a wide sweep', webGpu({ cases: `[{ dims: { ${many(40, (i) => `d${i}: [1, 2]`)} } }]` }), 'This sweep makes'],
    [
      'wide tuning',
      webGpu({ variants: null, entry_point: 'a.wgsl', tune: `{ ${many(40, (i) => `T${i}: [1, 2]`)} }` }),
      'combinations',
    ],
    ['a very long list', webGpu({ cases: `[{ dims: { len: [${'a,'.repeat(120_000)}] } }]` }), 'items in all'],
    ['many sweeps', many(200, (i) => webGpu({ kernel: `k${i}`, cases: sweep })).join(''), 'cases and records'],
  ])('%s is refused', (_, text, cause) => expect(report(text)).toEqual([expect.stringContaining(cause)]));

  test('reading stops in a block of thousands of mistakes', () => {
    const text = webGpu({ variants: `[{ variant: v, entry_point: a.wgsl, bind: { size: [${'q,'.repeat(3000)}] } }]` });
    expect(resolve(text).sections[0].outcome).toBe('rejected');
    expect(report(text)).toEqual([expect.stringContaining('over 2000 errors and warnings')]);
  });

  test("JavaScript's own names are only names", () => {
    const text = webGpu({
      kernel: '__proto__',
      accept: inputs('name: x, dtypes: [F32], shape: [constructor]'),
      cases: '[{ dims: { constructor: 2 } }]',
      variants: '[{ variant: __proto__, entry_point: a.wgsl, bind: { __proto__: x }, tune: { toString: [1] } }]',
    });
    const [{ cases, variants }] = resolve(text).kernels;
    expect(report(text)).toEqual([]);
    expect(report(webGpu({ ['__proto__']: '{ registrable: false }' }))).toEqual([
      expect.stringMatching(/^UnknownKey «__proto__»/),
    ]);
    expect(cases[0].dims.get('constructor')).toBe(2);
    expect([...variants[0].steps[0].bind.keys()]).toEqual(['__proto__']);
    expect(report(text.replace('toString', '__proto__')).join()).toContain('cannot be the name of a tune value');
  });

  test('a mutated contract never throws, and what it rejects has an error in its block', () => {
    const rich = webGpu({
      backend: 'WebGpu',
      accept: `\n  inputs:\n    - { ${X}, range: [0, len] }\n    - name: b\n      dtypes: [F32, F16]\n      shape: []\n      optional: true\n  op_params: { fields: { k: { kind: u32 } } }`,
      return:
        '\n  bundle:\n    - { name: out, aliasing: in_place(x) }\n    - { name: sum, shape: [2], dtype_rule: fixed(U32) }',
      cost: '{ flops: 2 * len }',
      where: '["len > 0"]',
      cases:
        '\n  - name: s\n    dims: { len: [1, 2] }\n    params: { k: 1 }\n    inputs: { x: { uniform: [0, 1] }, b: { values: [1] } }',
      variants:
        '\n  - variant: v\n    entry_point: a.wgsl\n    threads: [len / T]\n    tune: { T: [1] }\n    bind: { p: x, q: [1, k] }\n    dtypes: [F32]',
    });
    const base = FRONT + cpu() + rich;
    expect(report(base)).toEqual([]);
    const words = base.split(/(\w+|\s+|[^])/).filter(Boolean);
    const odd = [
      '',
      '~',
      '[]',
      '{}',
      '""',
      '? ',
      '- ',
      '|',
      '!',
      '&',
      '*',
      '#',
      '.nan',
      '-1',
      '1e999',
      '__proto__',
      '😀',
      '\n```\n',
      '[a: b]',
    ];
    const edit = fc.tuple(fc.nat(words.length - 1), fc.oneof(fc.constantFrom(...odd), fc.constantFrom(...words)));
    const holds = (edits) => {
      const text = Object.assign([...words], Object.fromEntries(edits)).join('');
      const { sections, kernels, diagnostics } = resolve(text);
      const lines = text.split('\n');
      for (const { line, column, endLine, endColumn, message } of diagnostics) {
        expect(column >= 1 && line <= endLine && endColumn <= lines[endLine - 1].length + 1).toBe(true);
        expect(message).not.toMatch(/(?<!`)undefined|\[object/);
      }
      for (const { line, endLine } of sections.filter(({ outcome }) => outcome === 'rejected'))
        expect(diagnostics.some((d) => isError(d) && d.line >= line && d.line <= endLine)).toBe(true);
      for (const variant of kernels.flatMap(({ variants }) => variants))
        expect(variant.steps.length + variant.diagnostics.length).toBeGreaterThan(0);
      expect(structuredClone(kernels)).toEqual(kernels);
    };
    fc.assert(fc.property(fc.array(fc.noBias(edit), { minLength: 1, maxLength: 3 }), holds), { seed: 1, numRuns: 600 });
  });
});
