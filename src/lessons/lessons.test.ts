import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { resolveProject } from '../contract/resolve.ts';
import { serve } from '../engine/protocol.ts';
import { DOUBLE, engine, main, project } from '../engine/testing.ts';
import { loadFolder } from '../node/folder.ts';
import { outlineLesson } from './lesson.ts';

const LESSONS = fileURLToPath(new URL('../../public/lessons/', import.meta.url));
const load = (name) => loadFolder(LESSONS + name).project;
const edited = (files, path, old, text) => {
  expect(files.get(path)).toContain(old);
  return new Map(files).set(path, files.get(path).replace(old, text));
};

/** A line for each part that is not met, and so empty for a goal that is. */
async function lacks(files, options) {
  const { met, parts } = await engine.grade(files, options);
  const short = parts.filter(({ status }) => status !== 'met');
  expect(met).toBe(short.length === 0);
  return short.map(({ kind, status, code = '', reason }) => `${kind} ${status} ${code}: ${reason}`).join('\n');
}

const WRONG = /^right unmet mismatch/;
// What an access out of bounds or a race does to the answers is up to the adapter.
const OUTSIDE = /^clean unmet out-of-bounds/m;
const RACE = /^clean unmet race/m;
const STARTERS = {
  '01-map': WRONG,
  '02-guards': OUTSIDE,
  '03-two-dimensions': WRONG,
  '04-broadcasting': WRONG,
  '04a-debugging': /^right unmet mismatch: On `winter`: 2 of 4/,
  '05-workgroups': WRONG,
  '06-shared-memory': /^budget unmet : On `two`: 40 bytes by one thread, of 8 allowed\.$/,
  '07-barriers': RACE,
  '08-reduction': WRONG,
  '09-scan': WRONG,
  '10-atomics': RACE,
  '11-clamping': OUTSIDE,
  '12-strides': /^right unmet mismatch: On `by_columns`/,
  '13-tiled-matmul': /^budget unmet : On `even`: 4,352 bytes, of 1,280 allowed\.$/,
  '14-precision': /^right unmet mismatch: On `near_1000`/,
  '15-generics': /^right unmet mismatch: On `ramp\[width=8\]`/,
  '16-tuning': /^clean unmet unwritten: .*EACH=2/,
  '17-frames': WRONG,
};

test.each(readdirSync(LESSONS))('%s: the starter fails as meant, and the solution meets the goal', async (name) => {
  const files = load(name);
  expect(resolveProject(files).diagnostics).toEqual([]);
  const { id, edit, hints } = outlineLesson(files);
  expect([id, edit, hints.length > 1]).toEqual([`assay/${name.replace(/^\w+-/, '')}`, 'kernel.wgsl', true]);
  for (const [path, text] of files) if (path.endsWith('.wgsl')) expect(text).not.toMatch(/.{72}/);
  expect(await lacks(files)).toMatch(STARTERS[name]);
  expect(await lacks(files, { solution: true })).toBe('');
});

test('the example in docs/guide/teaching.md is a lesson', async () => {
  const page = readFileSync(new URL('../../docs/guide/teaching.md', import.meta.url), 'utf8');
  const blocks = page.matchAll(/^`([\w.]+)`:\n\n(`{3,})\w+\n([^]*?)^\2$/gm);
  const files = new Map([...blocks].map(([, path, , text]) => [path, text]));
  expect(resolveProject(files).diagnostics).toEqual([]);
  expect(await lacks(files)).toBe('budget unmet : On `len=10`: 160 bytes, of 80 allowed.');
  expect(await lacks(files, { solution: true })).toBe('');
});

describe('a goal is not met by', () => {
  const lesson = { id: 'test' };

  test('an easier reference or contract, where the original is known', async () => {
    const original = load('01-map');
    const easier = edited(original, 'reference.js', ' * 1.8 + 32', '');
    expect(await lacks(easier)).toBe('');
    expect(await lacks(easier, { original })).toMatch(WRONG);
    const loose = edited(original, 'contract.fkc.md', 'lesson:', 'precision: { max_absolute: 1000 }\nlesson:');
    expect(await engine.grade(loose, { original })).toMatchObject({ met: false, setAside: ['contract.fkc.md'] });
    const reworded = edited(original, 'contract.fkc.md', '**Your task.**', '**To do.**');
    const slid = edited(reworded, 'contract.fkc.md', 'len: 8', 'len: 16');
    expect(await engine.grade(slid, { original })).toMatchObject({ met: false, setAside: [] });
  });

  // Without a `range`, Check would keep to the written data: all ones in the first, and nothing negative in the second.
  test.each([
    ['04-broadcasting', 'x[i] * gain[0] + bias[0]', 'gain[row] + bias[col]'],
    [
      '15-generics',
      'return fold<N>(pack).v[0];',
      'var m = 0.0; for (var i = 0; i < N; i++) { m = max(m, pack.v[i]); } return m;',
    ],
  ])('a mistake that the written data of %s hides', async (name, old, text) => {
    expect(await lacks(edited(load(name), 'kernel.wgsl', old, text))).toMatch(/^clean unmet mismatch/);
  });

  test('pointing the contract at the solution, and deleting the starter', async () => {
    const original = load('01-map');
    const work = edited(original, 'contract.fkc.md', 'entry_point: kernel', 'entry_point: solution');
    work.delete('kernel.wgsl');
    expect(await lacks(work, { original })).toMatch(/^right unmet binding: .*no file `kernel.wgsl`/);
  });

  // Each of these is right and clean, so the budget alone stands in its way.
  const each = (count, body) => `@unroll for (var i = 0u; i < ${count}; i++) { ${body} }`;
  const relay = `part[lane] = x[at + lane]; workgroupBarrier();
    for (var i = 1u; i < 32; i++) { if (lane == i) { part[i] += part[i - 1]; } workgroupBarrier(); }`;
  test.each([
    [
      'one thread, unrolled',
      '08-reduction',
      `var sum = 0; if (lane == 0) { ${each(32, 'sum += x[at + i];')} out[row] = sum; }`,
    ],
    [
      'two folds, and then one thread',
      '08-reduction',
      `part[lane] = x[at + lane]; workgroupBarrier();
      ${each(2, 'if (lane < (16u >> i)) { part[lane] += part[lane + (16u >> i)]; } workgroupBarrier();')}
      var sum = 0; if (lane == 0) { ${each(8, 'sum += part[i];')} out[row] = sum; }`,
    ],
    [
      'a queue at one atomic',
      '08-reduction',
      'atomicAdd(&total, x[at + lane]); workgroupBarrier(); if (lane == 0) { out[row] = atomicLoad(&total); }',
    ],
    ['a relay from thread to thread', '09-scan', `${relay} out[at + lane] = part[lane];`],
    [
      'each thread for itself',
      '09-scan',
      `var sum = 0; ${each(32, 'if (i <= lane) { sum += x[at + i]; }')} out[at + lane] = sum;`,
    ],
  ])('%s in %s', async (_, name, body) => {
    const head = 'var<workgroup> part: array<i32, 32>; var<workgroup> total: atomic<i32>;\n';
    const wgsl = head + main(`let row = id.x / 32; let at = row * 32; ${body}`, 32);
    expect(await lacks(new Map(load(name)).set('kernel.wgsl', wgsl))).toMatch(
      /^budget unmet : .* serial reads, of 12 allowed\.$/,
    );
  });

  test.each([
    [
      '06-shared-memory',
      `if (lane > 0) { return; } var v: array<f32, 8>; var sum = 0.0;
      ${each(8, 'v[i] = x[id.x + i]; sum += v[i];')} ${each(8, 'out[id.x + i] = v[i] - sum / 8;')}`,
    ],
    ['10-atomics', 'if (id.x == 0) { for (var i = 0; i < len; i++) { tally[votes[i]] += 1; } }'],
    ['16-tuning', 'if (id.x == 0) { for (var i = 0; i < len; i++) { out[i] = x[i] * x[i] * x[i]; } }'],
  ])('one thread that does the work of all in %s', async (name, body) => {
    const files = new Map(load(name)).set('kernel.wgsl', main(body, 8));
    expect(await lacks(files)).toMatch(/^budget unmet : .* bytes by one thread/);
  });

  test('workgroups of one thread, which need no guard', async () => {
    const files = edited(load('02-guards'), 'kernel.wgsl', 'workgroup_size(8)', 'workgroup_size(1)');
    expect(await lacks(files)).toMatch(/^right unmet unwritten/);
  });

  test.each([
    ['an unverified result', { reference: undefined }, /^right unmet : .*no reference/],
    ['a variant that is its own reference', { reference: 'k' }, /^right unmet : .*no reference/],
    ['a skipped case', { variant: { where: ['len > 10'] } }, /^right unmet not-eligible/],
    ['the written case alone', { wgsl: DOUBLE.replace('< len', '< min(len, 10)') }, /^clean unmet unwritten/],
    ['code that Check cannot build', { wgsl: `const_assert len == 10;\n${DOUBLE}` }, /^clean unmet not-eligible/],
    [
      'a case too large to sanitize',
      { len: 270_000, wgsl: DOUBLE.replace('size(4)', 'size(64)') },
      /^clean unmet : Not all of it could be tested/,
    ],
    ['leaving out work', { wgsl: main(''), lesson: { ...lesson, budget: { bytes: 80 } } }, /^budget open/m],
    ['a budget with no value', { lesson: { ...lesson, budget: { bytes: 'len / 0' } } }, /^right unmet binding/],
    ['a budget that is misspelt', { lesson: { ...lesson, budget: { bytes: 'lem' } } }, /^right unmet binding/],
  ])('%s', async (_, options, expected) => {
    expect(await lacks(project({ lesson, ...options }))).toMatch(expected);
  });
});

test('a fingerprint follows what sets the goal, and nothing else', () => {
  const original = load('01-map');
  const of = (files) => outlineLesson(files).fingerprint;
  const windows = new Map([...original].reverse().map(([path, text]) => [path, text.replaceAll('\n', '\r\n')]));
  const same = [
    windows,
    edited(original, 'kernel.wgsl', 'x[i]', '0'),
    edited(original, 'contract.fkc.md', 'GPU', 'gpu'),
  ];
  expect(same.map(of)).toEqual(same.map(() => of(original)));
  expect(of(edited(original, 'reference.js', '32', '0'))).not.toBe(of(original));
  expect(of(edited(original, 'contract.fkc.md', '[0, 100]', '[0, 1]'))).not.toBe(of(original));
});

test('an untrusted lesson is graded unasked only if it is light', async () => {
  const lesson = { id: 'test' };
  const grade = (files, original) => serve(engine, files, { kind: 'grade', trusted: false, original });
  expect(await grade(project({ lesson }))).toMatchObject({ status: 'done', value: { met: true } });
  const heavy = project({ lesson, len: 2 ** 24 });
  expect(await grade(heavy)).toMatchObject({ status: 'untrusted' });
  const { value } = await grade(project({ lesson }), heavy);
  expect(value.parts[0]).toMatchObject({ status: 'open', reason: expect.stringContaining('trusted') });
});

test('only the variants that use the edited file are graded', async () => {
  const wgsl = { given: main(''), mine: DOUBLE };
  expect(await lacks(project({ wgsl, lesson: { id: 'test', edit: 'mine.wgsl' } }))).toBe('');
  expect(await lacks(project({ wgsl, lesson: { id: 'test' } }))).toMatch(/^right unmet unwritten/);
  expect(await engine.grade(project())).toBeNull();
});
