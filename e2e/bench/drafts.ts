// How many of other people's shaders run once drafted, and what `check` finds in them. Each folder in `folder` is one
// project. The shaders are those of a JSON list, `{ "project/path": { "MACRO": "value" } }`, or else all with `@compute`.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isError } from '../../src/base/diagnostic.ts';
import { groupBy } from '../../src/base/maps.ts';
import { unwrap } from '../../src/base/outcome.ts';
import type { Project } from '../../src/base/project.ts';
import type { CheckResult } from '../../src/check/types.ts';
import type { Variant } from '../../src/contract/kernel.ts';
import { Engine } from '../../src/engine/engine.ts';
import { Devices } from '../../src/gpu/device.ts';
import { draftProject } from '../../src/infer/draft.ts';
import { withOtherData } from '../../src/infer/fit/observe.ts';
import { openGpu } from '../../src/node/dawn.ts';
import { ListedFolder } from '../../src/node/folder.ts';
import { callReference } from '../../src/node/reference.ts';
import { writeFiles } from '../../src/node/write.ts';
import { outputsOf } from '../../src/verify/outputs.ts';
import type { Context, Problem } from '../../src/verify/problem.ts';
import { problemsOf } from '../../src/verify/select.ts';
import { loadWesl } from '../../src/wgsl/preprocess/wesl/load.ts';
import { printGoal } from './report.ts';

export const DRAFT_OPTIONS = {
  folder: { type: 'string' },
  list: { type: 'string' },
  /** Where to keep the drafts. */
  out: { type: 'string' },
  'no-check': { type: 'boolean' },
} as const;

const CHECK_MS = 60_000;

type Options = Partial<Record<'folder' | 'list' | 'out' | 'only', string>> & { 'no-check'?: boolean };
type Shaders = Record<string, Record<string, unknown>>;

function shadersIn(folder: string): Shaders {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) =>
    /\/.*\.w[ge]sl$/.test(path),
  );
  return Object.fromEntries(
    paths.filter((path) => readFileSync(join(folder, path), 'utf8').includes('@compute')).map((path) => [path, {}]),
  );
}

/** For each 32-bit word of the outputs, what the adapter wrote there. It is null where an in-place word kept its value. */
async function written(problem: Problem, variant: Variant): Promise<(number | null)[]> {
  const { plan } = unwrap(problem.plan(variant));
  await problem.testData.generate();
  const before = problem.contentsOf(plan);
  const after = await problem.execute(plan, async ({ backend, timeout }) =>
    (await backend.compile(plan, timeout, true)).execute(before),
  );
  const words = (bytes: Uint8Array): number[] => [...new Uint32Array(bytes.slice().buffer, 0, bytes.length >> 2)];
  return outputsOf(plan).flatMap(({ index, start }) => {
    const was = words(before[index]!);
    return words(after[index]!).map((word, i) => (start === 'input' && word === was[i] ? null : word));
  });
}

/** Why the shader does not count, if it does not. One with no input must write more than three values. */
async function shortfall(project: Project, context: Context): Promise<string | undefined> {
  await loadWesl(project);
  const problems = problemsOf(project, {}, context);
  if (problems.length === 0) return 'its contract is rejected';
  for (const problem of problems) {
    for (const variant of problem.variants) {
      const { verdict, findings } = await problem.verify(variant, { guardedOnly: true });
      if (verdict !== 'unverified') return `${verdict}: ${findings[0]?.line}: ${findings[0]?.message}`;
    }
  }
  const [problem] = problems as [Problem];
  const hasInput = problem.kernel.inputs[0]!.name !== 'unused';
  for (const variant of problem.variants) {
    const first = await written(problem, variant);
    if (!hasInput && new Set(first).size > 3) return undefined;
    for (const other of hasInput ? withOtherData(problem) : []) {
      const second = await written(other, variant);
      if (first.some((word, i) => word !== null && second[i] !== null && word !== second[i])) return undefined;
    }
  }
  return hasInput ? 'its output does not depend on its data' : 'it has no input, and writes constants';
}

/** A shader from a demo may take hours on a software adapter, so its check is cut short. */
async function check(engine: Engine, project: Project): Promise<{ checked: CheckResult[]; whole: boolean }> {
  const checked: CheckResult[] = [];
  const signal = AbortSignal.timeout(CHECK_MS);
  await engine
    .check(project, { live: true, signal, onResult: (result) => checked.push(result) })
    .catch((thrown: unknown) => {
      if (!signal.aborted) throw thrown;
    });
  return { checked, whole: !signal.aborted };
}

export async function drafts({ folder, list, out, only, 'no-check': noCheck }: Options): Promise<void> {
  if (!folder)
    return console.log('\nThe benchmark of drafts needs `--folder DIR`, with a folder of shaders for each project.');
  const shaders = Object.entries(list ? (JSON.parse(readFileSync(list, 'utf8')) as Shaders) : shadersIn(folder));
  const gpu = (await openGpu())!;
  const engine = new Engine({ gpu, callReference });
  const context = { devices: new Devices(gpu), callReference, live: true };
  const rows: { owner: string; counts: boolean; findings: number }[] = [];
  console.log('\nDrafts');
  for (const [path, macros] of shaders.filter(
    ([path]) => only?.split(',').some((part) => path.includes(part)) ?? true,
  )) {
    const [owner = '', ...rest] = path.split('/');
    const defines = Object.fromEntries(Object.entries(macros).map(([name, value]) => [name, String(value)]));
    const started = performance.now();
    const { project, diagnostics } = await draftProject(new ListedFolder(join(folder, owner)), {
      file: rest.join('/'),
      defines,
    });
    const seconds = ((performance.now() - started) / 1000).toFixed(1);
    if (project && out) writeFiles([...project].map(([file, content]) => [join(out, path, file), content]));
    const [first] = diagnostics;
    const dull = first?.message.startsWith('In a trial run') ? 'its draft warns of its output' : undefined;
    const why = project
      ? ((await shortfall(project, context)) ?? dull)
      : `not drafted: ${first!.file}:${first!.line}: ${first!.message}`;
    const { checked, whole } =
      project && !noCheck && !why?.startsWith('error') ? await check(engine, project) : { checked: [], whole: true };
    const faults = checked.flatMap((result) =>
      result.findings
        .filter((one) => isError(one) || one.code === 'outside-range')
        .map((one) => ({ ...one, on: result.case })),
    );
    const distinct = [...groupBy(faults, ({ code, file, line }) => `${code} ${file}:${line}`)];
    console.log(`  ${path} (drafted in ${seconds} s): ${why?.split('\n')[0] ?? 'runs'}`);
    if (project && first) console.log(`      warning: ${first.message.split('\n')[0]}`);
    for (const [place, [one]] of distinct) console.log(`      ${place} on ${one!.on}: ${one!.message.split('\n')[0]}`);
    if (!whole) console.log(`      Its check was stopped after ${checked.length} cases.`);
    rows.push({ owner, counts: !why, findings: distinct.length });
  }
  await engine.dispose();
  await context.devices.close();

  const counted = (some: typeof rows): number => some.filter(({ counts }) => counts).length;
  for (const [owner, own] of groupBy(rows, ({ owner }) => owner))
    console.log(`  ${owner}: ${counted(own)} of ${own.length}`);
  printGoal(
    `${counted(rows)} of ${rows.length} run, and write output that depends on their data`,
    counted(rows) >= 0.8 * rows.length,
    'at least 80%',
  );
  if (!noCheck)
    console.log(
      `  ${rows.filter(({ findings }) => findings > 0).length} have findings, which are listed above to be read`,
    );
}
