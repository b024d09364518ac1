// The command line as a user runs it.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { encodeLink } from '../share/link.ts';
import { ROOT } from './paths.ts';
import { assay, json, tempFolder } from './testing.ts';

const kernel = (body: string) => `@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  ${body}
}`;
const PROJECT = {
  'p/twice.fkc.md': `\`\`\`fkc
kernel: twice
accept: { inputs: [{ name: x, dtypes: [F32], shape: [len] }] }
return: { outputs: [{ name: out, shape_rule: same_as(x) }] }
cost: { flops: len, bytes_moved: 8 * len }
reference: twice.js
cases: [{ name: "small\\e[2J", dims: { len: 16 } }]
variants:
  - { variant: right, entry_point: k/right.wgsl }
  - { variant: wrong, entry_point: k/wrong.wgsl }
\`\`\``,
  'p/twice.js': 'export default ({ x, out }) => { console.log("noise"); out.set(x.map((v) => 2 * v)); }',
  // Dawn prints its warning about the unreachable statement to stdout.
  'p/k/right.wgsl': kernel('out[id.x] = 2 * x[id.x]; return; out[0] = 0;'),
  'p/k/wrong.wgsl': kernel('out[id.x] = 3 * x[id.x];'),
};

describe('run', () => {
  test('prints one JSON document, and fails only if a kernel does', () => {
    const folder = tempFolder(PROJECT);
    expect(json(folder, ['run', 'p'])).toMatchObject({
      status: 1,
      adapter: { name: expect.any(String) },
      results: [
        { variant: 'right', verdict: 'pass', medianNs: expect.any(Number) },
        { variant: 'wrong', verdict: 'fail', medianNs: null, findings: [{ code: 'mismatch' }] },
      ],
    });
    expect(json(folder, ['run', 'p', '--variant', 'right'])).toMatchObject({ status: 0, results: [{}] });
  });

  test("prints a table, in which the project's control characters are harmless", () => {
    const { stdout } = assay(tempFolder(PROJECT), ['run', 'p']);
    expect(stdout).toMatch(/^Adapter: .+\nClock: /);
    expect(stdout).toMatch(/verdict +variant +time +spread +GFLOP\/s +GB\/s.*\n +✓ pass +right +[\d.]+ .?s /);
    expect(stdout).toMatch(/✗ fail +wrong\n +p.\S+:\d+:\d+: error mismatch: /);
    expect(stdout).toContain('twice · small\\u001b[2J');
  });

  test.runIf(process.platform === 'linux')('keeps to the driver that the user chose', () => {
    const folder = tempFolder(PROJECT);
    const env = { VK_ICD_FILENAMES: join(folder, 'none.json'), VK_DRIVER_FILES: undefined };
    expect(json(folder, ['run', 'p'], { env })).toMatchObject({ status: 2, diagnostics: [{ code: 'no-adapter' }] });
  });

  test('needs no Dawn with --adapter simulator', () => {
    const folder = tempFolder({ ...PROJECT, 'bare.cjs': "process.dlopen = () => { throw new Error('no addons'); };" });
    json(folder, ['--version']); // A checkout bundles itself first, with addons.
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, 'bare.cjs'))}` };
    expect(json(folder, ['run', 'p'], { env })).toMatchObject({ status: 2, diagnostics: [{ code: 'no-adapter' }] });
    expect(json(folder, ['run', 'p', '--adapter', 'simulator'], { env })).toMatchObject({
      status: 1,
      adapter: { simulator: true },
      results: ['pass', 'fail'].map((verdict) => ({ verdict, simulated: true, medianNs: null, logs: ['noise'] })),
    });
  });

  test("prints a mismatch's cause, the rows of debug_print and the reference's log", () => {
    const wrong = kernel('let v = sqrt(-2 - x[id.x]);\nif (id.x == 9) { debug_print(v); } out[id.x] = v;');
    const { stdout } = assay(tempFolder({ ...PROJECT, 'p/k/wrong.wgsl': wrong }), ['run', 'p', '--variant', 'wrong']);
    expect(stdout).toMatch(/wrong.wgsl:4:\d+: error mismatch: .*\n.*wrong.wgsl:3:.*computes sqrt\(.*which is NaN/);
    expect(stdout).toMatch(/wrong.wgsl:4 +9, 0, 0 +1, 0, 0 +v = NaN/);
    expect(stdout).toContain('reference | noise');
  });

  test('gives the results so far when the process that runs kernels dies', () => {
    const dying = `const send = process.send?.bind(process);
if (send) process.send = (message) => send(message, () => message.event?.kind === 'result' && process.kill(process.pid, 'SIGKILL'));`;
    const folder = tempFolder({ ...PROJECT, 'dying.cjs': dying });
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, 'dying.cjs'))}` };
    expect(json(folder, ['run', 'p'], { env })).toMatchObject({
      status: 1,
      results: [{ variant: 'right', verdict: 'pass', medianNs: null }],
      diagnostics: [{ code: 'crashed' }],
    });
  });

  test("says what the system lacks where Dawn's library cannot be loaded", () => {
    const broken = `const { dlopen } = process;
process.dlopen = (module, file, ...rest) => {
  if (file.endsWith('dawn.node')) throw new Error('version GLIBC_2.34 not found');
  return dlopen(module, file, ...rest);
};`;
    const folder = tempFolder({ ...PROJECT, 'broken.cjs': broken });
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, 'broken.cjs'))}` };
    const { status, stderr } = assay(folder, ['run', 'p'], { env });
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/^assay: Dawn.* It needs .*\nversion GLIBC_2.34 not found\n.*--adapter simulator.*\n$/),
    ]);
  });
});

test('trace follows a wrong cell too, with status 0', () => {
  const folder = tempFolder(PROJECT);
  const args = ['trace', 'p', '--variant', 'wrong', '--cell', 'out[1]'];
  const { status, trace } = json(folder, args);
  expect([status, trace.thread.global, trace.got === trace.want]).toEqual([0, [1, 0, 0], false]);
  expect(assay(folder, args).stdout).toMatch(
    /\nout\[1\] is .+, expected .+\n.* by thread \(1, 0, 0\)[^]+\nline +name +value/,
  );
});

describe('tune', () => {
  test('prints a table, keeps its decision out of the project, and fails only with no right candidate', () => {
    const folder = tempFolder({ ...PROJECT, 'p/.assay/tuning.json': 'junk' });
    const { status, stdout, stderr } = assay(folder, ['tune', 'p', '--min-samples', '3']);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/warning cache: .*damaged/)]);
    expect(stdout).toMatch(
      /✓ measured +right +[\d.]+ .?s .*winner, baseline\n +✗ wrong +wrong\n +p.\S+: error mismatch/,
    );
    expect(json(folder, ['tune', 'p', '--min-samples', '3']).decisions).toMatchObject([{ source: 'disk-cache' }]);
    expect(json(folder, ['link', 'p']).url).toBe(json(tempFolder(PROJECT), ['link', 'p']).url);
    expect(json(folder, ['tune', 'p', '--variant', 'wrong'])).toMatchObject({
      status: 1,
      decisions: [{ winner: null }],
    });
  });

  test.runIf(process.platform !== 'win32')("keeps what it has on a terminal's Ctrl-C", async () => {
    const contract = PROJECT['p/twice.fkc.md'].replace(
      'len: 16',
      `len: [${Array.from({ length: 500 }, (_, i) => 8 + 8 * i)}]`,
    );
    const cwd = tempFolder({ ...PROJECT, 'p/twice.fkc.md': contract });
    const args = [join(ROOT, 'scripts/assay.mjs'), 'tune', 'p', '--cache', 'kept.json', '--json'];
    const child = spawn(process.execPath, args, { cwd, detached: true });
    const output = child.stdout.toArray();
    await vi.waitUntil(() => existsSync(join(cwd, 'kept.json')), 100_000);
    process.kill(-child.pid, 'SIGINT');
    expect(await once(child, 'exit')).toEqual([0, null]);
    const { stopped, decisions } = JSON.parse(Buffer.concat(await output).toString());
    expect([stopped, decisions[0].winner.variant, decisions.length < 500]).toEqual([true, 'right', true]);
  });
});

test.each([
  [['tune', 'p', '--budget', 'soon'], /number from 0/],
  [['tune', 'p', '--mode', 'fast'], /explore, cache-only, disabled/],
  [['run', 'p', '--against', 'nowhere'], /no folder `nowhere`/],
  [['run', 'p', '--max-slowdown', '10%'], /such as 1.1/],
  [['rnu', 'p'], /Did you mean run/],
  [['run', 'nowhere'], /no folder `nowhere`/],
  [['run', 'p', '--variant', 'rigth'], /rigth/],
  [['trace', 'p', '--cell', 'out[99999]'], /and the last is/],
  [['lower', 'p', '--set', 'TILE'], /NAME=NUMBER/],
  [['unpack', '#assay=1.900.abc', 'q'], /cut off/],
])('%j cannot start', (args, message) => {
  expect(json(tempFolder(PROJECT), args)).toMatchObject({
    status: 2,
    diagnostics: [{ severity: 'error', message: expect.stringMatching(message) }],
  });
});

test.each(['--version', 'run --help'])('%s keeps to one JSON document', (line) => {
  expect(json(ROOT, line.split(' '))).toEqual({
    status: 0,
    text: expect.stringMatching(/^(\d|Usage)/),
    diagnostics: [],
  });
});

test('resolve gives a file the revisions that its folder gives it', () => {
  const { status, sections } = json(tempFolder(PROJECT), ['resolve', 'p', 'p/twice.fkc.md']);
  expect(status).toBe(0);
  expect(sections[0]).toMatchObject({ file: join('p', 'twice.fkc.md'), line: 1, outcome: 'resolved' });
  expect(sections[1]).toEqual(sections[0]);
});

test('resolve finds the kernels that a file calls in the contracts beside it', () => {
  const caller = PROJECT['p/twice.fkc.md']
    .replace('kernel: twice', 'kernel: caller')
    .replace(/variants:[^`]*/, 'steps: [{ kernel: twice }]\n');
  const folder = tempFolder({ ...PROJECT, 'p/caller.fkc.md': caller });
  const { sections, diagnostics } = json(folder, ['resolve', 'p/caller.fkc.md', 'p']);
  expect([diagnostics, sections.length, sections[0]]).toEqual([[], 3, sections[1]]);
});

test("under npm, a path is the user's, and long output arrives whole", () => {
  const padding = Array.from({ length: 5000 }, (_, i) => `const padding_${i}_${'x'.repeat(50)} = 1;\n`).join('');
  const cwd = tempFolder({ ...PROJECT, 'p/k/right.wgsl': padding + PROJECT['p/k/right.wgsl'] });
  const command = `npm --prefix "${ROOT}" run -s assay -- lower p --variant right --json`;
  const { modules } = JSON.parse(spawnSync(command, { cwd, shell: true, encoding: 'utf8' }).stdout);
  expect(modules).toMatchObject([{ variant: 'right', wgsl: expect.stringContaining('padding_4999') }]);
});

describe('unpack', () => {
  const linkTo = (folder: string) => assay(folder, ['link', 'p', '--base', 'https://example.org/assay/']).stdout;

  test('link warns of a length that chat apps cut, and still gives the link', () => {
    const noise = Array.from({ length: 900 }, (_, i) => Math.sin(i)).join();
    const { status, url, diagnostics } = json(tempFolder({ ...PROJECT, 'p/twice.js': `// ${noise}` }), ['link', 'p']);
    expect([status, url.length > 2000]).toEqual([0, true]);
    expect(diagnostics).toMatchObject([{ severity: 'warning', code: 'link' }]);
  });

  test('writes what link read, and may be repeated', () => {
    const data = { 'p/data.fkc.md': '```fkc\nfile: x.npy\n```', 'p/x.npy': new Uint8Array([0, 255]) };
    const folder = tempFolder({
      ...PROJECT,
      ...data,
      'p/server/config.local.js': 'secret',
      'q/twice.js': PROJECT['p/twice.js'],
    });
    const input = linkTo(folder);
    expect(input).toMatch(/^https:\/\/example.org\/assay\/#\S+\n$/);
    const { status, files } = json(folder, ['unpack', '-', 'q'], { input });
    expect([status, files.length]).toEqual([0, 6]);
    for (const path of files) {
      expect(readFileSync(join(folder, 'q', path))).toEqual(readFileSync(join(folder, 'p', path)));
    }
  });

  test('writes nothing in node_modules, which is no part of a project', () => {
    const folder = tempFolder();
    const link = encodeLink(new Map(Object.entries({ 'a.fkc.md': '', 'node_modules/x.js': '' })), 'http://localhost/');
    expect(json(folder, ['unpack', link, '.'])).toMatchObject({
      status: 1,
      diagnostics: [{ file: 'node_modules/x.js' }],
    });
    expect(readdirSync(folder)).toEqual([]);
  });

  test('writes nothing if a file differs, or a link leads elsewhere', () => {
    const [folder, elsewhere] = [tempFolder({ ...PROJECT, 'q/twice.js': 'mine' }), tempFolder()];
    symlinkSync(elsewhere, join(folder, 'q/k'));
    const { status, diagnostics } = json(folder, ['unpack', linkTo(folder), 'q']);
    expect(status).toBe(1);
    expect(diagnostics).toMatchObject([{ file: 'k/right.wgsl' }, { file: 'k/wrong.wgsl' }, { file: 'twice.js' }]);
    expect([readdirSync(join(folder, 'q')), readdirSync(elsewhere)]).toEqual([['k', 'twice.js'], []]);
    expect(readFileSync(join(folder, 'q/twice.js'), 'utf8')).toBe('mine');
  });
});
