// What the gallery's winners pay for taking their batch or sequence dims at run time.
import { exampleProjects } from '../../scripts/examples.ts';
import { unwrap } from '../../src/base/outcome.ts';
import type { Project } from '../../src/base/project.ts';
import { Engine } from '../../src/engine/engine.ts';
import { Pool } from '../../src/gpu/bound-plan.ts';
import { openGpu } from '../../src/node/dawn.ts';
import { callReference } from '../../src/node/reference.ts';
import { benchmarkFor } from '../../src/timing/benchmark.ts';
import { median } from '../../src/timing/statistics.ts';
import type { Settled } from '../../src/tune/session.ts';
import { idOf } from '../../src/tune/space.ts';
import { candidateLike } from '../../src/verify/candidate.ts';
import { problemOf } from '../../src/verify/select.ts';
import { printRatio } from './report.ts';
import { inTurns, timeOnce } from './turns.ts';

const ROUNDS = 31;
/** Their contracts list none, so an export frees these with `--dynamic`. */
const UNLISTED: Record<string, string[]> = { matmul: ['m'], 'linear-gelu': ['m'] };

/** The winner is that of the constant builds, which is the harder one to match. */
async function ratioOf(engine: Engine, name: string, project: Project, budget: number | undefined): Promise<number> {
  const listing = problemOf(project, { case: 'bench' })!;
  const contract = (project.get('contract.fkc.md') as string).replace(/^dynamic:.*\n/m, '');
  const selection = { case: 'bench', dtypes: listing.key.dtypes };
  const settled: Settled[] = [];
  await engine.tune(new Map(project).set('contract.fkc.md', contract), { selection, policy: { budget } }, (one) =>
    settled.push(one),
  );
  const { candidates, decision } = settled[0]!;
  const { problem, context } = candidates;
  const constant = candidates.candidateOf(decision.winner!);
  const names = UNLISTED[name] ?? listing.variants.find((one) => one.name === constant.variant.name)!.dynamic;
  if (names.length === 0) throw new Error(`${name} has no dynamic dim.`);
  const dynamic = candidateLike({ ...constant.variant, dynamic: names }, unwrap(problem.plan(constant)));

  const pool = new Pool(context.device);
  const entrants: Record<string, () => Promise<number>> = {};
  for (const [build, candidate] of Object.entries({ constant, dynamic })) {
    const { verdict, findings, plan } = await problem.verify(candidate);
    const { fixed } = unwrap(problem.plan(candidate)).program;
    if (verdict !== 'pass') throw new Error(`The ${build} build of ${name} is not right: ${findings[0]?.message}`);
    if (candidate.variant.dynamic.some((dim) => fixed.has(dim))) throw new Error(`A dim of ${name} is not free.`);
    const benchmark = await benchmarkFor(pool, { plan: plan!, contents: problem.contentsOf(plan!) });
    entrants[build] = () => timeOnce(context.device, benchmark);
  }
  const samples = await inTurns(ROUNDS, entrants).finally(() => pool.destroy());
  const ratio = median(samples.dynamic!.map((ns, i) => ns / samples.constant![i]!));
  printRatio(`${name}, ${idOf(decision.winner!)}, with ${names.join(' and ')} dynamic`, ratio);
  return ratio;
}

export async function dynamicDims(only?: string[], budget?: string): Promise<void> {
  const engine = new Engine({ gpu: await openGpu(), callReference });
  console.log(`\nThe time of a dynamic build over its constant one, paired, on ${(await engine.adapter())!.name}`);
  const logs: number[] = [];
  for (const { name, project } of exampleProjects(only)) {
    if (problemOf(project, { case: 'bench' }))
      logs.push(Math.log(await ratioOf(engine, name, project, budget === undefined ? undefined : Number(budget))));
  }
  printRatio(`Geometric mean of ${logs.length}`, Math.exp(logs.reduce((a, b) => a + b, 0) / logs.length), {
    most: 1.1,
  });
  await engine.dispose();
}
