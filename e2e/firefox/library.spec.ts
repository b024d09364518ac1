// The engine on Firefox's WebGPU, whose compiler is naga.
import { exampleProjects, withoutBench } from '../../scripts/examples.ts';
import { resolveProject } from '../../src/contract/resolve.ts';
import type { Files } from '../app.ts';
import { doubling, withRace } from '../projects.ts';
import { FAULTY, listen, nosyReference } from '../sandbox.ts';
import { expect, test } from './fixtures.ts';

const UNTIMED = { timing: false };

const said = ({ verdict, findings }): string =>
  [verdict, ...findings.map(({ code, message, file, line }) => `${code} ${message} ${file}:${line}`)].join('\n');

/** `body` is on line 6, and `top` on line 1. */
function kernel(body: string, top = ''): Files {
  const files = doubling({ body });
  return { ...files, 'kernel.wgsl': `${top}\n${files['kernel.wgsl']}` };
}

for (const { name, project } of exampleProjects()) {
  test(`the example ${name} passes on its first case`, async ({ library }) => {
    const files = withoutBench(project);
    const kernels = resolveProject(files).kernels.filter(({ cases }) => cases.length > 0);
    expect(kernels).not.toEqual([]);
    for (const { name, cases } of kernels) {
      const selection = { kernel: name, case: cases[0].name };
      const { results } = await library('run', Object.fromEntries(files), { ...selection, ...UNTIMED });
      const wrong = results.filter(({ verdict }) => verdict !== 'pass' && verdict !== 'skipped');
      expect(wrong.map((result) => `${result.variant}: ${said(result)}`)).toEqual([]);
      expect(results.some(({ verdict, simulated }) => verdict === 'pass' && !simulated)).toBe(true);
    }
  });
}

test('an error is on its line, with its hint, and quotes no lowered text', async ({ library }) => {
  const asU32 = /Hint: `var k = n` \(line 6\) is an i32/;
  const value = /Hint: in this case `n` is 100/;
  const mistakes: [string, RegExp][] = [
    ['var k = n; out[k + i] = 0;', asU32],
    ['var k = n; k = i;', asU32],
    ['var k = n; out[min(k, i)] = 0;', asU32],
    ['var k = n; _ = vec2u(k, i);', asU32],
    ['const q = 1 / (n - 100); out[i] = q;', value],
    ['const q: u32 = n - 101; out[q] = 0;', value],
    ['var t: array<f32, n - 100>; out[i] = 0;', value],
    ['const q = array(1)[n]; out[i] = q;', value],
    ['var t: array<f32, n / 3.0>; out[i] = 0;', value],
    ['out[i] = i;', /`f32`.*`u32`/],
    ['out[i] = 0; x[i] = 0;', /`x` is read-only/],
    ['out[i] = 0; break;', /`break`/],
    // naga gives this one no place.
    ['out[i] = 0; _ = x[i] && true;', /`&&`/],
  ];
  for (const [body, message] of mistakes) {
    const text = said((await library('run', kernel(body), UNTIMED)).results[0]);
    expect.soft(text, body).toMatch(/^error\ncompile [^]* kernel\.wgsl:6$/);
    expect.soft(text, body).toMatch(message);
    expect.soft(text, body).not.toMatch(/[┌│]|naga::|Uint|Sint|\[\d+\] /);
  }
});

test('valid code that naga would refuse passes', async ({ library }) => {
  const valid = [
    kernel(
      'out[i] = twice(x[i]);',
      'fn twice(v: f32) -> f32 { for (var k = 0; ; k++) { if k == 2 { return v * f32(k); } } }',
    ),
    kernel('out[i] = twice(x[i]);', 'fn twice(v: f32) -> f32 { return 2 * v; workgroupBarrier(); }'),
    kernel(
      'out[i] = TWO * max(x[i], LOWEST);',
      'const TWO = bitcast<f32>(0x40000000u); const LOWEST = bitcast<f32>(0xff7fffffu);',
    ),
    kernel('let two = mix(0, 400, 0.5 / n); out[i] = two * x[i];'),
  ];
  for (const files of valid) {
    const [result] = (await library('run', files, UNTIMED)).results;
    expect.soft(said(result), String(files['kernel.wgsl'])).toBe('pass');
    expect(result.simulated).toBeUndefined();
  }
});

test('what naga lets through or lacks gets the verdict that it has in Chrome', async ({ library }) => {
  const outcome = async (files: Files) => said((await library('run', files, UNTIMED)).results[0]);
  expect(await outcome(kernel('workgroupBarrier(); out[i] = 2 * x[i];'))).toMatch(/^error\ncompile .*uniform/);
  expect(await outcome(kernel('var v = vec2f(); v.yx = vec2f(x[i]); out[i] = v.x + v.y;'))).toMatch(/^pass/);
  expect(await outcome(kernel('var k = 0u; while x[i] >= 0 { k++; } out[i] = f32(k);'))).toMatch(
    /^error\nloop-limit .*:6$/,
  );
});

test('Check finds a race and a missing bound, and passes the right kernel', async ({ library }) => {
  const codes = async (files: Files): Promise<string[]> => {
    const { results } = await library('check', files);
    const failed = results.filter(({ verdict }) => verdict !== 'pass');
    expect(results.filter(({ variant }) => variant === 'only').length).toBeGreaterThan(10);
    return [...new Set(failed.map(({ variant, findings }) => `${variant} ${findings[0].code}`))];
  };
  expect(await codes(withRace())).toEqual(['racy race']);
  expect(await codes(kernel('if i < 100 { out[i] = 2 * x[i]; }'))).toEqual(['only unwritten']);
});

test('a reference reaches no server, storage or page', async ({ library, libraryPage }) => {
  const { server, url, heard } = await listen();
  try {
    const { results } = await library('run', doubling({ reference: nosyReference(url) }), UNTIMED);
    expect(said(results[0])).toBe('pass');

    // Taking the APIs away is one wall. The frame, where they are still there, is the other.
    const frame = libraryPage.frames().at(-1);
    expect(await frame.evaluate('origin')).toBe('null');
    for (const attempt of [`fetch('${url}/frame')`, 'localStorage', `indexedDB.open('assay')`, 'parent.document'])
      await expect(frame.evaluate(attempt), attempt).rejects.toThrow(
        /NetworkError|SecurityError|insecure|denied|sandboxed/,
      );
    await libraryPage.evaluate(`fetch('${url}/page').then(() => {})`);
    expect(heard).toEqual(['/page']);
  } finally {
    server.close().closeAllConnections();
  }
});

test('a faulty reference gets a message, with its line where there is one', async ({ library }) => {
  for (const [reference, message] of FAULTY) {
    const text = said((await library('run', doubling({ reference }), UNTIMED)).results[0]).replaceAll('`', '');
    expect.soft(text).toMatch(/^error\n/);
    expect.soft(text).toMatch(message);
  }
  expect(said((await library('run', doubling(), UNTIMED)).results[0])).toBe('pass');
});
