// The manual's fragments of contracts and WGSL, each put in a project that shows whether it does what the page says.
import { expect } from 'vitest';
import { parse } from 'yaml';
import { exampleProject } from '../../scripts/examples.ts';
import { diagnosticLines } from '../cli/output.ts';
import { engine, main, outcome, project } from '../engine/testing.ts';
import { draftProject } from '../infer/draft.ts';
import { expectShown, testPage } from './testing.ts';

const MATRIX = {
  accept: { inputs: [{ name: 'x', dtypes: ['F32'], shape: ['rows', 'cols'] }] },
  output: { shape: ['rows', 'cols'] },
  cases: [{ dims: { rows: 3, cols: 5 } }],
};

async function verdicts(files) {
  const { results, diagnostics } = await engine.run(files, { live: true });
  expect(diagnostics).toEqual([]);
  return results.map((result) => `${result.case} ${result.variant} ${result.verdict}`).sort();
}

/** `body` must leave `want`, in JavaScript, in the one element of `out`. */
async function gives(want, body, declarations = '') {
  const { said } = await outcome({ len: 1, wgsl: `${declarations}\n${main(body, 1)}`, js: `out[0] = ${want}` });
  expect(said).toBe('pass');
}

testPage('docs/reference/contracts.md', async ({ take }) => {
  const scale = {
    'scale.fkc.md': take('markdown', 'kernel: scale'),
    'reference.js': 'export default ({ x, out, gain }) => out.set(x.map((v) => gain * v));',
    'simple.wgsl': main('if (id.x < n) { out[id.x] = gain * x[id.x]; }'),
    'tiled.wgsl': main('out_store(id.y, id.x, gain * x_load(id.y, id.x));', 'TILE, TILE'),
  };
  expect(await verdicts(new Map(Object.entries(scale)))).toEqual([
    'ragged[cols=5] simple pass',
    'ragged[cols=5] tiled pass',
    'ragged[cols=64] simple pass',
    'ragged[cols=64] tiled pass',
  ]);

  const wgsl = main('if (id.x < n) { out[id.x] = 2 * x[id.x]; }');
  expect(await verdicts(project({ ...MATRIX, ...parse(take('yaml', 'strides')), wgsl }))).toEqual([
    'reversed k pass',
    'transposed k pass',
  ]);

  const step = (name, body) => main(`if (id.x < len) { ${body} }`).replace('main', name);
  const callee = project({ kernel: 'scale', params: [['gain', 'f32', 1]], reference: undefined, wgsl: { gain: '' } });
  const scan = project({
    variants: [{ variant: 'scan', ...parse(take('yaml', 'scan.wgsl')) }],
    js: 'let sum = 0; out.set(x.map((v) => (sum += v) / len))',
    files: {
      'scale.fkc.md': callee.get('contract.fkc.md'),
      'gain.wgsl': step('main', 'out[id.x] = gain * x[id.x];'),
      'scan.wgsl':
        step('load', 'front[id.x] = x[id.x];') +
        step('round', 'back[id.x] = front[id.x] + front_load(id.x - (1u << iteration));'),
    },
  });
  expect(await verdicts(scan)).toEqual(['len=10 gain unverified', 'len=10 scan pass']);
});

testPage('docs/reference/wgsl.md', async ({ take }) => {
  const options = { params: [['gain', 'f32', 3]], js: 'out.set(x.map((v) => it.gain * v))' };
  expect((await outcome({ ...options, wgsl: take('wgsl', '@group') })).said).toBe('pass');
});

testPage('docs/reference/layouts.md', async ({ take }) => {
  const short = take('wgsl', 'x_load');
  const long = short.replace(/\w+\(.*; +\/\/ (.*)/g, '$1;');
  expect(long).not.toContain('x_load');
  const shift = (body) => main(`let i = id.x / cols; let j = id.x % cols;\n${body}`);
  const js = 'out.set(x.map((v, at) => (at % it.cols > 0 ? x[at - 1] : 0)))';
  expect(await verdicts(project({ ...MATRIX, js, wgsl: { short: shift(short), long: shift(long) } }))).toEqual([
    'rows=3,cols=5 long pass',
    'rows=3,cols=5 short pass',
  ]);
});

testPage('docs/reference/generics.md', async ({ take }) => {
  const [tile, use] = take('wgsl', 'struct Tile').split('// ');
  await gives('x[0] + 6', `let t = Tile<f32, 4>(array(x[0], 1, 2, 3)); ${use} out[0] = s;`, tile);
  await gives(63, `var sum = 0u;\n${take('wgsl', 'var step')}\nout[0] = f32(sum);`);
  await gives('x[0] / 8', 'out[0] = halve<8>(x[0]);', take('wgsl', 'fn halve'));
  await gives(
    212,
    `${take('wgsl', 'var levels')}\nout[0] = 100 * size<2>(levels[2]) + place<1, 2>(cells[1][2]) + levels[0].v[7];`,
    `struct Level<N> { v: array<f32, N> }
     struct Cell<I, J> { v: f32 }
     fn size<N>(level: Level<N>) -> f32 { return N; }
     fn place<I, J>(cell: Cell<I, J>) -> f32 { return 10 * I + J; }`,
  );

  const { findings } = await outcome({ wgsl: { sum: take('wgsl', 'fn minus') } });
  expectShown(findings.flatMap((finding) => diagnosticLines(finding)).join('\n'), take('text', 'error compile'));
});

testPage('docs/reference/verdicts.md', async ({ take }) => {
  const wgsl = main('if (id.x < len) { out[id.x] = gain * x[id.x]; }');
  const { said } = await outcome({ wgsl, params: [['gain', 'f32', 3]], files: { 'reference.js': take('js') } });
  expect(said).toBe('pass');
});

testPage('docs/reference/sanitizers.md', async ({ take }) => {
  const check = (wgsl) => engine.check(project({ len: 32, wgsl, reference: undefined }), { bail: true });
  for (const [name, code] of [
    ['tile', 'out-of-bounds'],
    ['part', 'race'],
  ]) {
    const { results } = await check(take('wgsl', `var<workgroup> ${name}`));
    expect(results[0]).toMatchObject({ verdict: 'fail', findings: [{ code }] });
    expectShown(results[0].findings[0].message, take('text', `\`${name}[`));
  }

  const body = `let i = id.x; let sum = 1.5; tile[lane] = 7;\n${take('wgsl', 'debug_print')}\nout_store(i, sum);`;
  const { audits } = await check(`var<workgroup> tile: array<u32, 32>;\n${main(body, 32)}`);
  expect(audits[0].prints[0].rows[2].values.map(({ text, value }) => `${text} = ${value}`)).toEqual([
    'i = 2',
    'sum = 1.5',
    'tile[lane] = 7',
  ]);
});

testPage('docs/guide/your-own-shader.md', async ({ take }) => {
  const files = new Map((await draftProject(new Map([['', take('wgsl')]]))).project);
  const contract = files.get('contract.fkc.md');
  expect(contract).toContain('shape: [height, width, 4]');
  expect(await verdicts(files)).toEqual([expect.stringMatching(/ brighten unverified$/)]);
  files.set('contract.fkc.md', contract.replace('cases:', 'reference: reference.js\ncases:'));
  expect(await verdicts(files.set('reference.js', take('js')))).toEqual([expect.stringMatching(/ brighten pass$/)]);
});

testPage('docs/guide/tuning.md', async ({ take }) => {
  const strip = main('for (var i = id.x * OUTS; i < (id.x + 1) * OUTS; i++) { out_store(i, 2 * x_load(i)); }', 'GROUP');
  const { decisions } = await engine.tune(project({ ...parse(take('yaml')), files: { 'strip.wgsl': strip } }), {
    policy: { budget: 0 },
  });
  expect(decisions[0].baseline).toEqual({ variant: 'strip', config: { OUTS: 1, GROUP: 64 } });
  expect(decisions[0].candidates).toHaveLength(8);
});

testPage('docs/reference/elements.md', async ({ take }) => {
  const wgsl = `struct Particle { pos: vec3f, age: u32 } ${main('if (id.x < len) { next[id.x] = ps[id.x]; }')}`;
  const js = 'it.next.pos.set([1, 2, 3, 4, 5, 6]); it.next.age.set(it.ps.age)';
  expect(await verdicts(project({ ...parse(take('yaml', 'Particle')), wgsl, js }))).toEqual(['len=2 k pass']);
});

testPage('docs/reference/preprocessing.md', async ({ take }) => {
  const files = project({ ...parse(take('yaml')), len: 96, files: { 'scale.wgsl': take('wgsl') } });
  expect(await verdicts(files)).toEqual(['len=96 tuned pass', 'len=96 usual pass', 'len=96 wide pass']);
});

testPage('docs/reference/play.md', async ({ take }) => {
  const life = exampleProject('life').get('contract.fkc.md');
  expect(parse(/```fkc([^]*)```/.exec(life)[1])).toMatchObject(parse(take('yaml', 'feed')));
});

testPage('docs/reference/textures.md', async ({ take }) => {
  const wgsl = main(
    'if (id.x < w) { textureStore(out, id.xy, textureSampleLevel(image, smp, (vec2f(id.xy) + 0.5) / vec2f(w, h) + 1, 0)); }',
  );
  const js = 'out.set(it.image.filter((_, i) => i % 4 === 0))';
  expect(await verdicts(project({ ...parse(take('yaml', 'texture')), wgsl, js }))).toEqual(['h=5,w=7 wraps pass']);
});
