// The rows of `debug_print` in a run. No adapter's build has those calls, so they always come from the simulator.
import { LRUCache } from 'lru-cache';
import { digestData } from '../base/digest.ts';
import { captureAsync, unwrap } from '../base/outcome.ts';
import { SimulatorBackend } from '../simulator/backend.ts';
import { DEBUG_PRINT } from '../wgsl/syntax/words.ts';
import type { Problem, Verified } from './problem.ts';
import type { Result } from './result.ts';
import { Prints } from './sanitizers/prints.ts';

const PRINTING = { rows: 1000, budgets: { live: 2 ** 24, asked: 2 ** 26 } };

const known = new LRUCache<string, { prints: Result['prints'] }>({ max: 64 });

/** Undefined where nothing is printed. A kernel that never ends still has its rows up to there. */
export async function printsOf(
  problem: Problem,
  { candidate, verdict, findings }: Verified,
): Promise<Result['prints']> {
  const { project, context } = problem;
  const planned = problem.plan(candidate);
  const mayRun = ['loop-limit', 'not-simulated', 'reference'].includes(findings[0]?.code ?? '');
  if (!planned.ok || ((verdict === 'error' || verdict === 'skipped') && !mayRun)) return undefined;
  const texts = planned.value.files.map((path) => [path, project.get(path)]);
  if (!texts.some(([, text]) => typeof text === 'string' && text.includes(DEBUG_PRINT))) return undefined;

  const budget = PRINTING.budgets[context.live ? 'live' : 'asked'];
  const listener = new Prints();
  const printed = await captureAsync(async () => {
    const { plan } = unwrap(problem.plan(candidate, { withMarks: true }));
    const key = digestData([problem.testData.key, planned.value.plan, texts, budget]);
    if (known.has(key)) return known.get(key)!.prints;
    await problem.testData.generate();
    const adapter = await context.devices.current();
    const subgroupSize = adapter?.subgroupSizes.find((size) => plan.subgroupSizes?.includes(size) ?? true);
    const options = { listeners: [listener], signal: context.signal, ...(subgroupSize && { subgroupSize }) };
    const ran = await captureAsync(() => new SimulatorBackend(budget).start(plan, problem.contentsOf(plan), options));
    const { rows, dropped } = listener.prints;
    const kept = rows.slice(0, PRINTING.rows);
    const stopped = ran.ok ? {} : { stopped: ran.diagnostics[0]!.message };
    const prints =
      ran.ok && rows.length === 0
        ? undefined
        : { rows: kept, dropped: dropped + rows.length - kept.length, ...stopped };
    known.set(key, { prints });
    return prints;
  });
  return printed.ok ? printed.value : undefined;
}
