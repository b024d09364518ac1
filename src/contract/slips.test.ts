// What a contract's author gets slightly wrong, and that would leave a kernel less tested than it looks.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cpu, FRONT, inputs, outputs, report, resolve, webGpu, X } from './testing.ts';

const variant = (keys) => ({ variants: `[{ variant: v, entry_point: a.wgsl, ${keys} }]` });
const oneCase = (keys) => ({ cases: `[{ dims: { len: 4 }, ${keys} }]` });
const data = (keys) => oneCase(`inputs: { x: { ${keys} } }`);
const typed = (dtypes, more = '') => ({ accept: inputs(`name: x, dtypes: [${dtypes}], shape: [len]${more}`) });

/** Whether any variant could still get a verdict on any case. */
function runs(text) {
  const sound = ({ diagnostics }) => diagnostics.length === 0;
  return resolve(text).kernels.some(({ cases, variants }) => cases.some(sound) && variants.some(sound));
}

function expectStopped(changes, said) {
  const text = webGpu(changes);
  expect(report(text)).toEqual([expect.stringMatching(said)]);
  expect(runs(text)).toBe(false);
}

describe('keys', () => {
  test.each([
    [{ reference: null, refrence: 'ref.js' }, /^UnknownKey «refrence».* Did you mean `reference`\?/],
    [{ reference: null, ref: 'ref.js' }, /«ref».* Did you mean `reference`\?/],
    [{ precision: '{ rtol: 1e-6 }' }, /«rtol».*`max_relative`/],
    [{ precision: '{ atol: ~ }' }, /«atol».*`max_absolute`/],
    [{ rtol: '1e-6' }, /«rtol».*`precision: { max_relative: … }`/],
    [{ owner: 'me' }, /«owner».*The keys are: `kernel`.*`x-`/],
    [{ cost: '{ flop: n }' }, /«flop».*`flops`/],
    [typed('F32', ', rnage: [0, 9]'), /«rnage».*`range`/],
    [{ return: outputs('name: out, shape: [len], alising: none') }, /«alising».*`aliasing`/],
    [oneCase('sead: 2'), /^UnknownKey «sead».*`seed`/],
    [data('unifrom: [0, 9]'), /«unifrom».*`uniform`/],
    [variant('precison: { max_ulp: 0 }'), /«precison».*`precision`/],
    [variant('scratch: [{ name: s, shape: [], dtypes: U32 }]'), /«dtypes».*`dtype`/],
    [{ variants: '[{ variant: v, steps: [{ steps: [{ entry_point: a.wgsl, repeats: 2 }] }] }]' }, /«repeats»/],
    [{ variants: null, entry_point: 'a.wgsl', thread: '4' }, /«thread».*`threads`/],
    [{ cases: '[{ dims: { len: 4, lenn: [1, 2] } }]' }, /^binding «lenn».*nothing else uses it. Did you mean `len`/],
    [{ cases: '[{ dims: { len: 4 } }, { dims: { len: 5 }, precision: { max_ulp: 0 } }]' }, /«precision».*Move it/],
    [{ lesson: '{ id: a, determinism: bitwise }' }, /«determinism».*Move it/],
    [{ determinism: 'bitwsie' }, /^UnknownValue «bitwsie».*`bitwise`/],
    [{ return: outputs('name: out, shape: [len], dtype_rule: passthrough(z)') }, /^UnknownOperand «z»/],
  ])('an unknown word stops what it bears on: %j', expectStopped);

  test.each([
    [{ reference: '' }, 'reference'],
    [{ reference: '# later' }, 'reference'],
    [{ cases: '' }, 'cases'],
    [{ lesson: '' }, 'lesson'],
    [{ precision: '{ max_ulp }' }, 'max_ulp'],
    [{ precision: '\n  max_ulp:' }, 'max_ulp'],
    [variant('precision: '), 'precision'],
    [variant('bind: { a }'), 'a'],
    [oneCase('outputs: { out }'), 'out'],
  ])('so does a key with nothing after it: %j', (changes, key) => {
    expectStopped(changes, new RegExp(`«${key}» The key .${key}. has nothing after it`));
  });

  test("a slip in a lesson's budget stops its goal", () => {
    const [{ lesson }] = resolve(webGpu({ lesson: '{ id: a, budget: { byte: 4 } }' })).kernels;
    expect(lesson.diagnostics).toMatchObject([{ message: expect.stringContaining('`bytes`') }]);
  });

  test.each([
    [{ reference: '~', precision: '{ max_ulp: null }' }],
    [{ 'x-owner': '{ any: [1,024], thing }', 'x-blank': '', ...variant('x-ticket: 41, tune: { x-why: none }') }],
    [{ cases: '[{ dims: { len: 4, x-why: small }, inputs: { x-why: 1, x: { x-why: 1 } } }]' }],
    [{ cases: '[{ dims: { len: 4, k: 2 } }]', ...variant('threads: k') }],
  ])("null, and keys of one's own, are no fault: %j", (changes) => {
    expect(report(webGpu(changes))).toEqual([]);
  });

  test('a dim that only the WGSL or the reference uses is no fault', () => {
    const text = webGpu({ cases: '[{ dims: { len: 4, radius: 2 } }]' });
    expect(resolve(text, { 'a.wgsl': 'override RADIUS = 1;' }).diagnostics).toEqual([]);
    expect(resolve(text, { 'ref.js': 'export default ({ radius }) => {};' }).diagnostics).toEqual([]);
    expect(resolve(text, { 'b.wgsl': 'override radius = 1;' }).diagnostics).toHaveLength(1);
  });

  test("another backend's section may have keys of its own, and blank ones", () => {
    expect(report(FRONT + cpu({ owner: 'me', notes: '', blurbs: 'x' }))).toEqual([
      expect.stringMatching(/^warning UnknownKey «blurbs»/),
    ]);
  });
});

describe('numbers', () => {
  test.each([
    [{ cases: '[{ dims: { len: 1,000 } }]' }, '1,000'],
    [{ cases: '\n  - dims:\n      len: 1,000' }, '1,000'],
    [{ cases: '[{ dims: { len: [8, 4,096] } }]' }, '4,096'],
    [{ precision: '{ max_absolute: 1,5e-6 }' }, '1,5e-6'],
    [{ precision: '\n  max_absolute: 1,5e-6' }, '1,5e-6'],
    [variant('tune: { W: [1,024] }'), '1,024'],
    [variant('threads: [1,024]'), '1,024'],
    [variant('threads: "min(len, 1,024)"'), '1,024'],
    [{ where: '[len < 65,000]' }, '65,000'],
    [{ where: 'len < 65,536' }, '65,536'],
    [data('constant: 0,5'), '0,5'],
    [data('values: [[0,05], [1, 2]]'), '0,05'],
  ])('a comma in one is an error: %j', (changes, number) => {
    expectStopped(changes, new RegExp(`«${number}» .${number}. is a number with a comma`));
  });

  test('a list needs no spaces', () => {
    const numbers = fc.array(fc.oneof(fc.nat(5000), fc.constantFrom(0, 0.5, -1, 1e-7)), { minLength: 1 });
    const property = fc.property(numbers, (values) => {
      const { kernels, diagnostics } = resolve(
        webGpu({ ...data(`values: [${values}]`), where: '"max(1,len,128,256) > 0"' }),
      );
      expect(diagnostics).toEqual([]);
      expect(kernels[0].cases[0].inputs.get('x').values).toEqual(values);
    });
    fc.assert(property, { seed: 1 });
  });

  test.each([
    [typed('U32', ', range: [0, 1]')],
    [typed('i32', ', range: [0.0,1.0]')],
    [typed('F32, I32', ', range: [-0.5, 0.5]')],
    [{ ...typed('F32, U32'), ...data('uniform: [0, 1]') }],
    [{ return: outputs('name: out, shape: [len], dtype_rule: fixed(U32), range: [0, 1]') }],
  ])('an integer range that holds only 0 is an error: %j', (changes) => {
    expectStopped(changes, /holds only 0\. Write `\[0, 2\]`/);
  });

  test.each([
    [typed('F32, F16', ', range: [0,1]')],
    [typed('U32', ', range: [0, 2]')],
    [typed('I32', ', range: [-1, 1]')],
    [typed('U32', ', range: [0, len]')],
    [{ accept: inputs(X, 'name: k, dtypes: [U32], shape: []'), ...data('uniform: [0, 1]') }],
  ])('other ranges are not: %j', (changes) => {
    expect(report(webGpu(changes))).toEqual([]);
  });

  const param = (keys) => ({
    accept: `{ inputs: [{ ${X} }], op_params: { fields: { p: { ${keys} } } } }`,
    ...oneCase('params: { p: 1 }'),
  });

  test.each([
    ['kind: u32, range: [0, 1]', /holds only 0\. Write `\[0, 2\]`/],
    ['kind: f32, range: [2, 1]', /holds no value of kind f32/],
    ['kind: u32, range: [-9, 0]', /holds no value of kind u32/],
    ['kind: i32, range: [0, p]', /cannot depend on `p` itself/],
    ['kind: i32, range: [0, lenn]', /«lenn».*`len`/],
    ['kind: i32, range: [1, 2, 3]', /range/],
  ])("a param's range that cannot be used is an error: %s", (keys, said) => expectStopped(param(keys), said));

  test.each(['kind: f32, range: [0, 1]', 'kind: u32, range: [1, len + 1]'])('a param may have %s', (keys) => {
    expect(report(webGpu(param(keys)))).toEqual([]);
  });
});

describe('a section outside an fkc block', () => {
  const body = webGpu({ kernel: 'lost' }).split('\n').slice(1, -2).join('\n');

  test.each([
    [`\`\`\`yaml\n${body}\n\`\`\``, '```yaml'],
    [`\`\`\`\n${body}\n\`\`\``, '```'],
    [`~~~yml\n${body}\n~~~`, '~~~yml'],
    [`\`\`\`fck\n${body}\n\`\`\``, '```fck'],
    [`\`\`\`js\nf();\n\`\`\`\n${body}`, 'kernel: lost'],
    [body.replace(/^/gm, '    '), '    kernel: lost'],
  ])('gets a warning: %#', (lost, marked) => {
    for (const text of [`${webGpu()}\n${lost}\n`, `${lost}\n${webGpu()}`])
      expect(report(text)).toEqual([expect.stringMatching(`^warning MissingFkcBlock «${marked}» .*fkc`)]);
  });

  test('parts of one get none', () => {
    expect(report(`${webGpu()}\`\`\`yaml\nkernel: a\n\`\`\`\n\`\`\`yaml\naccept: b\n\`\`\`\n`)).toEqual([]);
  });
});
