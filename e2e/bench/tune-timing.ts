// How often Run and the tuner say what is known to be true: of a copy, of 1.2 times the work, and of twice it.
import { compare, type Comparison } from '../../src/timing/compare.ts';
import type { Paired } from '../../src/timing/rounds.ts';
import { Sampler } from '../../src/timing/sampler.ts';
import { warm } from '../../src/timing/sampling.ts';
import { median } from '../../src/timing/statistics.ts';
import { BUDGETS, timeTogether } from '../../src/timing/timing.ts';
import { formatTime } from '../../src/verify/format.ts';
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

type Try = Pick<Paired, 'verdict' | 'speedup' | 'pairs'>;

function printTries(who: string, [copy, more, twice]: Try[][]): void {
  const printCalls = (what: string, tries: Try[], wanted: Try['verdict']): void => {
    const count = (verdict: Try['verdict']): number => tries.filter((one) => one.verdict === verdict).length;
    const pairs = median(tries.map((one) => one.pairs));
    const figures = `${count(wanted)} (undecided in ${count('undecided')}), with ${pairs} pairs a run`;
    printGoal(`${who} calls ${what} in ${figures}`, count(wanted) >= 19, '19');
  };
  const [same, double] = [copy!, twice!].map((tries) => median(tries.map(({ speedup }) => 1 / speedup)));
  printCalls('a copy a tie', copy!, 'tie');
  printCalls('1.2× the work slower', more!, 'slower');
  printGoal(`The copy's median ratio: ${same!.toFixed(3)}×`, Math.abs(same! - 1) <= 0.03, 'within 3% of 1');
  printGoal(`That of twice the work: ${double!.toFixed(3)}×`, Math.abs(double! - 2) <= 0.1, '1.9× to 2.1×');
}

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

  const byTuner: Try[][] = others.map(() => []);
  const byRun: Try[][] = others.map(() => []);
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    for (const [i, other] of others.entries()) {
      const runners = [await other.evaluator.open(other.choice), await original!.evaluator.open(original!.choice)];
      const [ours, theirs] = runners.map(({ benchmark }) => new Sampler(benchmark, original!.evaluator.clock));
      for (const sampler of [ours!, theirs!]) await warm(sampler, policy.warmups);
      const until = performance.now() + BUDGET_MS;
      const enough = (soFar: Comparison): boolean => soFar.verdict !== 'undecided' || performance.now() > until;
      const { verdict, ratio, ratios } = await compare(ours!, theirs!, policy, enough);
      byTuner[i]!.push({ verdict, speedup: 1 / ratio, pairs: ratios.length });
      for (const runner of runners) runner.close();
    }
    const runnables = [original!, ...others].map(({ evaluator, choice }) => evaluator.runnable(choice));
    const [base, ...timings] = await timeTogether(device, runnables, BUDGETS.asked, () => {});
    timings.forEach(({ against }, i) => byRun[i]!.push(against[0]!));
    times.push(base!.medianNs);
  }
  const { kind, resolutionNs } = original!.evaluator.clock;
  await close();
  if (rounded && kind === 'timestamp' && resolutionNs < 65_536) throw new Error('Dawn did not round its timestamps.');

  const clock = `${kind} clock in steps of ${formatTime(resolutionNs)}`;
  console.log(`\nComparing a kernel of ${formatTime(median(times))} on ${device.details.name}, ${RUNS} runs; ${clock}`);
  printTries('Run', byRun);
  printTries('Tune', byTuner);
}

export async function tuneTiming(): Promise<void> {
  await accuracy(false);
  await accuracy(true);
}
