// `PROGRAMS=10000 npx vitest run src/wgsl/analysis/dawn` tries more random programs.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { exampleProjects } from '../../../scripts/examples.ts';
import { ROOT } from '../../cli/paths.ts';
import { loadFolder } from '../../node/folder.ts';
import { problemsOf } from '../../verify/select.ts';
import { compareWithDawn, randomPrograms, withBarriers } from './testing.ts';

const PROGRAMS = Number(process.env.PROGRAMS ?? 400);
const LESSONS = join(ROOT, 'public/lessons');

it('agrees with Dawn on random programs', { timeout: PROGRAMS * 300 }, () => {
  const { differences, stricter, accepted, rejected } = compareWithDawn(randomPrograms(PROGRAMS, 15));
  if (process.env.PROGRAMS) console.log({ accepted, rejected, stricter });
  expect(differences).toEqual([]);
  expect(stricter).toBeLessThan(PROGRAMS / 1000);
  expect(Math.min(accepted, rejected)).toBeGreaterThan(PROGRAMS / 3);
});

it('agrees with Dawn where a call stores through a pointer in the middle of an expression', () => {
  const texts = [
    'var a = lane; _ = n > 0 && put(&a, 1) > 0; let test = a;',
    'var a = 0u; let test = a + put(&a, lane);',
    'var a = 0u; let test = put(&a, lane) + a;',
    'var t: array<u32, 2>; t[put(&t[0], lane)] = 1; let test = t[0];',
    'var t: array<u32, 2>; t[1] = put(&t[0], lane); let test = t[0];',
    'var t: array<u32, 2>; _ = put(&t[0], put(&t[1], lane)); let test = t[1];',
    'var a = 0u; let test = read(&a, put(&a, lane));',
    'var a = lane; let test = read(&a, put(&a, 1));',
    'var t: array<u32, 2>; let test = t[put(&t[0], lane)];',
  ].map(
    (body) => `override n = 1u;
      fn put(p: ptr<function, u32>, value: u32) -> u32 { *p = value; return 0; }
      fn read(p: ptr<function, u32>, unused: u32) -> u32 { return *p; }
      @compute @workgroup_size(8)
      fn main(@builtin(local_invocation_index) lane: u32) { ${body} if test > 0 { workgroupBarrier(); } }`,
  );
  expect(compareWithDawn(texts)).toMatchObject({ differences: [], stricter: 0 });
});

it('accepts what either Dawn or the specification accepts, where the two differ', () => {
  const shader = (body) => `var<workgroup> w: u32; var<workgroup> raw: buffer<4>;
    fn wait(p: ptr<workgroup, u32>) { let copy = p; if *copy > 0 { workgroupBarrier(); } }
    fn relay(p: ptr<workgroup, u32>) { wait(p); }
    @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) lane: u32) { ${body} }`;
  const byDawn = ['', 'relay(&w);', 'if *bufferView<u32>(&raw, 0) > 0 { workgroupBarrier(); }'];
  expect(compareWithDawn(byDawn.map(shader))).toEqual({ differences: [], stricter: 0, accepted: 2, rejected: 1 });
  const bySpecification = [
    'while true { workgroupBarrier(); if lane > 0 { return; } break; }',
    'var i = 0u; loop { workgroupBarrier(); if i < 2 { i++; continue; } i = lane; break; }',
  ];
  expect(compareWithDawn(bySpecification.map(shader)).differences).toEqual([]);
});

it('agrees with Dawn on the examples and lessons, and on copies of them with a barrier added', () => {
  const lessons = readdirSync(LESSONS).map((name) => loadFolder(join(LESSONS, name)).project);
  const solved = lessons.map((files) => new Map(files).set('kernel.wgsl', files.get('solution.wgsl')));
  const texts = new Set();
  for (const project of [...exampleProjects().map(({ project }) => project), ...lessons, ...solved]) {
    const problems = problemsOf(project, {});
    for (const problem of problems.filter((one) => one.case === one.kernel.cases[0])) {
      for (const variant of problem.variants) {
        const { value, diagnostics = [] } = problem.plan(variant);
        expect(diagnostics.filter(({ code }) => code === 'compile')).toEqual([]);
        for (const { wgsl } of value?.plan.shaders ?? []) texts.add(wgsl);
      }
    }
  }
  const { differences, stricter, accepted, rejected } = compareWithDawn(
    [...texts].flatMap((text) => [text, ...withBarriers(text, 4)]),
  );
  expect([differences, stricter]).toEqual([[], 0]);
  expect(Math.min(texts.size, accepted - texts.size, rejected)).toBeGreaterThan(80);
});
