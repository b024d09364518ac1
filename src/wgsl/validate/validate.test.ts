import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { lowerProject } from '../../engine/lower.ts';
import { engineOn, examples, main, outcome } from '../../engine/testing.ts';
import { loadFolder } from '../../node/folder.ts';
import { EVERYTHING } from '../testing.ts';
import { compare, compareOnMutants } from './testing.ts';
import { validate } from './validate.ts';

const RULES = fileURLToPath(new URL('__snapshots__/rules.txt', import.meta.url));
const LESSONS = fileURLToPath(new URL('../../../public/lessons/', import.meta.url));

// The file has a program on each line, and under each wrong one what is said of it.
test('each rule agrees with Dawn', async () => {
  const lines = [];
  for (const program of readFileSync(RULES, 'utf8').match(/^\S.*/gm)) {
    const code = program.replace('main {', '@compute @workgroup_size(1) fn main() {');
    const { verdict, ours, theirs } = await compare(`enable f16; enable subgroups; ${code}`);
    expect.soft(verdict, `${program}\n${ours?.message ?? theirs}`).toMatch(/accepted|rejected/);
    lines.push(`${program}\n${ours ? `  ${ours.message}\n` : ''}`);
  }
  await expect(lines.join('')).toMatchFileSnapshot(RULES);
});

test('an element of a large zero value is a constant', async () => {
  const code =
    'const Z = array<vec2u, 4096>(); @compute @workgroup_size(1) fn main() { var a: array<f32, Z[7].y + 2>; }';
  expect((await compare(code)).verdict).toBe('accepted');
  expect((await compare(code.replace(' + 2', ''))).verdict).toBe('rejected');
});

test('every part of the grammar is accepted, textures and fragment shaders too', () => {
  expect(validate(EVERYTHING)).toEqual([]);
});

test('a long chain of declarations is judged without overflowing the stack', () => {
  const chain = (link) => Array.from({ length: 20_000 }, (_, i) => link(`T${i + 1}`, `T${i}`)).join('\n');
  const aliases = chain((next, last) => `alias ${next} = ${last};`);
  expect(validate(`alias T0 = ptr<function, u32>; ${aliases} fn f(p: T20000) {}`)).toEqual([]);
  const structs = chain((next, last) => `struct ${next} { a: ${last} }`);
  expect(validate(`alias T0 = u32; ${structs}`)).toMatchObject([
    { lineNum: 256, message: expect.stringMatching(/nest at most 255/) },
  ]);
});

test('the examples, the lessons and their mutants are judged as Dawn judges them', async () => {
  const lessons = readdirSync(LESSONS).map((name) => loadFolder(LESSONS + name).project);
  const solved = lessons.map((files) => new Map(files).set('kernel.wgsl', files.get('solution.wgsl')));
  const shaders = [...examples.map(({ project }) => project), ...lessons, ...solved].flatMap((project) => {
    const byStep = lowerProject(project).modules.map(({ variant, step, wgsl }) => [`${variant} ${step}`, wgsl]);
    return [...new Map(byStep).values()];
  });
  const { rejected, disagreements } = await compareOnMutants(shaders, 1500);
  expect(disagreements).toEqual([]);
  expect(shaders.length).toBeGreaterThan(100);
  expect(rejected).toBeGreaterThan(500);
});

const simulator = engineOn({ gpu: undefined, simulation: 'always' });
afterAll(() => simulator.dispose());

test.each([
  [
    'a wrong type',
    main('let i = id.x;\nout[i] = i;'),
    /^compile k.wgsl:4 A value for `out\[i\]` must be of type `f32`/m,
  ],
  ['a store to an input', main('out[0] = 0;\nx[0] = 1;'), /^compile k.wgsl:4 .*`x` is read-only/m],
  ['an unused function', `fn f() -> u32 {}\n${main('out[0] = 0;')}`, /^compile k.wgsl:1 `f` must return/m],
  ['a dim as an i32', main('var n = len;\nout[0] = f32(n + id.x);'), /^compile k.wgsl:4 .*Hint: `var n = len`/m],
  [
    'generic code',
    `fn half<T>(a: T) -> T {\nreturn a * 0.5;\n}\n${main('out[0] = f32(half<u32>(lane));')}`,
    /^compile k.wgsl:2 `\*` cannot be used between `u32` and `abstract-float`.*\nIn `half<u32>`, used at k.wgsl:6/m,
  ],
])("the simulator refuses %s, at the user's line", async (_, wgsl, expected) => {
  const { verdict, said } = await outcome({ wgsl }, simulator);
  expect(said).toMatch(expected);
  expect(verdict).toBe((await outcome({ wgsl })).verdict);
});

test('a shader that is never launched is not compiled, as on an adapter', async () => {
  const wgsl = main(
    'var copy: array<f32, len>;\nif (id.x < len) { copy[id.x] = x[id.x]; out[id.x] = 2 * copy[id.x]; }',
  );
  for (const len of [0, 3]) expect((await outcome({ wgsl, len }, simulator)).said).toBe('pass');
});
