// The manual's commands, typed into a shell.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, vi } from 'vitest';
import { unwrap } from '../base/outcome.ts';
import { claimLines } from '../cli/claims.ts';
import { ROOT } from '../cli/paths.ts';
import { inFolder, tempFolder } from '../cli/testing.ts';
import { adoption } from '../contract/edit/adopt.ts';
import { resolveProject } from '../contract/resolve.ts';
import { engine, main, project } from '../engine/testing.ts';
import { loadFolder } from '../node/folder.ts';
import { open } from '../node/index.ts';
import { expectShown, testPage } from './testing.ts';

function shell(cwd, line) {
  const env = { ...process.env, FORCE_COLOR: '0', NODE: process.execPath, ASSAY: join(ROOT, 'scripts/assay.mjs') };
  const script = `assay() { "$NODE" "$ASSAY" "$@"; }\n${line}`;
  const { status, stdout, stderr } = spawnSync('sh', ['-ec', script], { cwd, env, encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

function succeeds(cwd, line) {
  const { status, output } = shell(cwd, line);
  expect(status, `${line}\n${output}`).toBe(0);
  return output;
}

/** Each `$ ` line must print what follows it, and fail only where that shows a failure. */
function replay(cwd, session) {
  for (const exchange of session.split(/^\$ /m).slice(1)) {
    const [line, ...shown] = exchange.split('\n');
    const { status, output } = shell(cwd, line);
    expectShown(output, shown.join('\n'));
    expect(status, `${line}\n${output}`).toBe(exchange.includes('✗') ? 1 : 0);
  }
}

function patched(text, diff) {
  const side = (other) => diff.split('\n').flatMap((line) => (line.startsWith(other) ? [] : line.slice(1)));
  const [before, after] = [side('+').join('\n'), side('-').join('\n')];
  expect(text).toContain(before);
  return text.replace(before, () => after);
}

testPage('docs/guide/first-kernel.md', ({ takeAll }) => {
  const cwd = tempFolder();
  for (const { lang, meta, value } of takeAll(({ lang, meta }) => lang === 'console' || meta?.startsWith('file='))) {
    const file = meta && join(cwd, meta.slice('file='.length));
    if (!file) replay(cwd, value);
    else writeFileSync(file, lang === 'diff' ? patched(readFileSync(file, 'utf8'), value) : value);
  }
});

testPage('README.md', async ({ take, takeAll }) => {
  const files = { 'add.fkc.md': take('markdown'), 'add.wgsl': take('wgsl'), 'reference.js': take('js') };
  expect(await engine.run(new Map(Object.entries(files)))).toMatchObject({
    results: [{ verdict: 'pass' }],
    diagnostics: [],
  });

  const cwd = tempFolder();
  cpSync(join(ROOT, 'public/examples'), join(cwd, 'public/examples'), { recursive: true });
  // Installing and serving are left to scripts/release.mjs.
  const commands = takeAll(({ lang }) => lang === 'sh')
    .flatMap(({ value }) => value.split(/\n|&&/))
    .flatMap((line) => /^\s*(?:npm run -s assay --|npx assay|assay) +(?!serve)(\w.*)/.exec(line)?.[1] ?? []);
  expect(commands).not.toEqual([]);
  for (const command of commands) {
    // The gallery's own tests run its larger cases.
    const [, example] = /^run (public\S+)\s*(#|$)/.exec(command) ?? [];
    const first = example && resolveProject(loadFolder(join(cwd, example)).project).kernels[0];
    succeeds(
      cwd,
      first ? `assay run ${example} --kernel '${first.name}' --case '${first.cases[0].name}'` : `assay ${command}`,
    );
  }
});

testPage('docs/reference/command-line.md', async ({ take }) => {
  const cwd = tempFolder();
  succeeds(cwd, take('sh', 'assay init'));
  const started = loadFolder(join(cwd, 'my-kernel')).project;
  const { results, audits } = await engine.check(started);
  expect(new Set(results.map(({ verdict }) => verdict))).toEqual(new Set(['pass']));
  expect(new Set(audits[0].claims.map(({ status }) => status))).toEqual(new Set(['held']));

  succeeds(cwd, take('sh', 'assay link'));
  expect(loadFolder(join(cwd, 'copy')).project).toEqual(started);

  const inputs = ['a', 'b'].map((name) => ({ name, dtypes: ['F32'], shape: ['n'] }));
  const add = project({
    op_kind: 'AddElementwise',
    accept: { inputs },
    precision: { max_ulp: 1 },
    cost: { flops: 'n' },
    return: { outputs: [{ name: 'out', shape: ['n'] }] },
    cases: [{ dims: { n: 4 } }],
  });
  expect(succeeds(tempFolder(inFolder('contracts', add)), take('sh', 'assay explain'))).toMatch(/AddElementwise/);
});

testPage('docs/guide/checking.md', async ({ take }) => {
  const boastful = project({
    kernel: 'row_sum',
    accept: { inputs: [{ name: 'x', dtypes: ['F32'], shape: ['rows', 'cols'] }] },
    output: { shape: ['rows'] },
    precision: { max_ulp: 1 },
    cases: [{ dims: { rows: 2, cols: 2 } }],
    js: 'x.forEach((v, i) => (out[Math.floor(i / it.cols)] += v))',
    wgsl: {
      boastful: main(
        'if (id.x >= rows) { return; } var s = 0.0; for (var j = 0u; j < cols; j++) { s += x[id.x * cols + j]; } out[id.x] = s;',
        64,
      ),
    },
  });
  const { audits, results } = await engine.check(boastful);
  const [, ...shown] = take('console', '$ assay check').split('\n');
  expectShown(stripVTControlCharacters(claimLines(audits, results, '').join('\n')), shown.join('\n'));
});

testPage('docs/reference/tuning.md', async ({ take }) => {
  const variants = [{ variant: 'tiled', entry_point: 'k.wgsl', tune: { STEP: [1, 16], OUTS: [2, 8] } }];
  const tunable = project({ variants, cases: [{ name: 'bench', dims: { len: 2 } }] });
  const winner = { kernel: 'k', case: 'bench', dtypes: ['F32', 'F32'], variant: 'tiled', calls: [] };
  expect(unwrap(adoption(tunable, { ...winner, config: { STEP: 16, OUTS: 8 } })).text).toContain(take('yaml').trim());
});

testPage('docs/reference/library.md', async ({ take }) => {
  const evaluate = (code, names) =>
    new Function(...Object.keys(names), `return (async () => {\n${code}\n})()`)(...Object.values(names));
  const small = project({ cases: [{ name: 'small', dims: { len: 2 } }] });
  const folder = tempFolder(inFolder('my-kernel', small));

  const log = vi.fn();
  // scripts/release.mjs imports the installed package by its name.
  const script = take('js', 'open(').replace("import { open } from 'assay';", '');
  await evaluate(script, { open: (path) => open(join(folder, path)), console: { log } });
  expect(log.mock.calls).toEqual([['k', 'pass']]);

  const opened = await open(small);
  const bytes = (...values) => new Uint8Array(Float32Array.from(values).buffer);
  const outputs = await evaluate(`${take('js', 'prepare(')}\nreturn outputs;`, {
    project: opened,
    bytes: bytes(3, -1),
  });
  await opened.close();
  expect(outputs.get('out')).toEqual(bytes(6, -2));
});
