// How often the tuner's comparison says what is known to be true: of a copy, of 1.2 times the work, and of twice it.
import { formatTime } from '../../src/engine/format.ts';
import { compare, isSettled, type Comparison } from '../../src/timing/compare.ts';
import { Meter } from '../../src/timing/meter.ts';
import { isTie, median } from '../../src/timing/statistics.ts';
import { timeTogether } from '../../src/timing/timing.ts';
import { printGoal } from './report.ts';
import { evaluatorsFor, matmulProject } from './tune-space.ts';

const RUNS = 20;
const K = 500;
/** `COPY` makes two texts of one kernel, so that each is compiled by itself. */
const PROJECT = matmulProject(
  { TM: [2], TN: [2], WX: [8], WY: [8], COPY: [0, 1] },
  { m: 32, n: 32, k: [K, 1.2 * K, 2 * K] },
  'const_assert COPY >= 0;',
);
/** For one comparison, as a search's budget would be. Only a busy machine spends it. */
const BUDGET_MS = 2500;
/** That of `assay run`. */
const RUN_BUDGET = { samples: 31, ms: 700 };

async function accuracy(rounded: boolean): Promise<void> {
  const { candidateSets, evaluators, device, policy, close } = await evaluatorsFor(PROJECT, {}, rounded);
  const [first, second] = (await candidateSets[0]!.space.list())!;
  const [original, ...others] = [
    { evaluator: evaluators[0]!, choice: first! },
    ...evaluators.map((evaluator) => ({ evaluator, choice: second! })),
  ];
  for (const { evaluator, choice } of [original!, ...others]) {
    const { status, reason } = await evaluator.check(choice);
    if (status !== 'right') throw new Error(`The kernel is ${status}: ${reason}`);
  }

  const results: Comparison[][] = others.map(() => []);
  const [ties, times] = [others.map(() => 0), [] as number[]];
  for (let run = 0; run < RUNS; run++) {
    for (const [i, other] of others.entries()) {
      const runners = [await other.evaluator.open(other.choice), await original!.evaluator.open(original!.choice)];
      const [ours, theirs] = [other, original!].map(
        ({ evaluator }, side) => new Meter(runners[side]!.benchmark, evaluator.clock),
      );
      for (const meter of [ours!, theirs!]) await meter.warm(policy.warmups);
      const until = performance.now() + BUDGET_MS;
      const enough = (soFar: Comparison): boolean => isSettled(soFar, policy) || performance.now() > until;
      results[i]!.push(await compare(ours!, theirs!, policy, enough));
      for (const runner of runners) runner.close();
    }
    const entrants = [original!, ...others].map(({ evaluator, choice }) => evaluator.runnable(choice));
    const [base, ...timings] = await timeTogether(device, entrants, RUN_BUDGET, () => {});
    timings.forEach((timing, i) => (ties[i]! += Number(isTie(base!, timing))));
    times.push(base!.medianNs);
  }
  const { kind, resolutionNs } = original!.evaluator.clock;
  await close();
  if (rounded && kind === 'timestamp' && resolutionNs < 65_536) throw new Error('Dawn did not round its timestamps.');

  const [copy, more, twice] = results.map((all) => ({
    ratio: median(all.map(({ ratio }) => ratio)),
    pairs: `${median(all.map(({ ratios }) => ratios.length))} pairs a run`,
    called: (verdict: Comparison['verdict']) => all.filter((one) => one.verdict === verdict).length,
  }));
  const clock = `${kind} clock in steps of ${formatTime(resolutionNs)}`;
  console.log(`\nComparing a kernel of ${formatTime(median(times))} on ${device.details.name}, ${RUNS} runs; ${clock}`);
  printGoal(`A copy is a tie in ${copy!.called('tie')}, with ${copy!.pairs}`, copy!.called('tie') >= 19, '19');
  printGoal(
    `1.2× the work is slower in ${more!.called('slower')}, with ${more!.pairs}`,
    more!.called('slower') >= 19,
    '19',
  );
  printGoal(`The copy's median ratio: ${copy!.ratio.toFixed(3)}×`, Math.abs(copy!.ratio - 1) <= 0.03, 'within 3% of 1');
  printGoal(`That of twice the work: ${twice!.ratio.toFixed(3)}×`, Math.abs(twice!.ratio - 2) <= 0.1, '1.9× to 2.1×');
  console.log(
    `  \`assay run\` sees a tie with the copy in ${ties[0]}, with 1.2× in ${ties[1]}, and with 2× in ${ties[2]}.`,
  );
}

export async function tuneTiming(): Promise<void> {
  await accuracy(false);
  await accuracy(true);
}
