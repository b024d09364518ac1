// Run, `--against` and Tune on a model, with kernels of known ratio. The tests and the benchmark's table share these.
import { family, searchIn } from '../../tune/testing.ts';
import { timeInRounds } from '../rounds.ts';
import { Sampler } from '../sampler.ts';
import { median } from '../statistics.ts';
import { BUDGETS, compareVersions } from '../timing.ts';
import { Model } from './model.ts';

export const TRIES = 20;
const MORE_WORK = 1.2;

/** From 8 to 128 MiB, so that a pass is no fixed multiple of the clock's step. */
const bytesOf = (seed) => 2 ** 10 * Math.round(2 ** (13 + (4 * seed) / (TRIES - 1)));

export const run = (model, kernels, budget = BUDGETS.asked, beside = []) =>
  timeInRounds(
    kernels.map((kernel) => new Sampler(model.benchmark(kernel), model.clock)),
    budget,
    () => {},
    beside,
  );

/** A search among these kernels by name. Verifying one takes a compile and three waits, while the device is idle. */
function tune(model, kernels) {
  const evaluator = {
    clock: model.clock,
    lost: false,
    now: () => performance.now(),
    expect() {},
    async check() {
      model.now += 5e7;
      for (let i = 0; i < 3; i++) await model.wait();
      return { status: 'right', reason: null, finding: null, flops: null, bytes: null };
    },
    sanitize: async () => null,
    open: async ({ variant }) => ({ benchmark: model.benchmark(kernels[variant]), close() {} }),
  };
  return searchIn(
    Object.keys(kernels).map((name) => family(name)),
    evaluator,
  );
}

/** Each says whether it was right about a copy of `plain` and about `more`, and gives their times over its own. */
export const FEATURES = {
  async Run(model, plain, more) {
    const [, ...others] = await run(model, [plain, plain, more]);
    const [copy, slower] = others.map(({ against }) => against[0]);
    return {
      tie: copy.verdict === 'tie',
      slower: slower.verdict === 'slower',
      ratios: [1 / copy.speedup, 1 / slower.speedup],
    };
  },
  async '--against'(model, plain, more) {
    const against = (kernel) =>
      compareVersions(
        [kernel, plain].map((one) => new Sampler(model.benchmark(one), model.clock)),
        undefined,
        () => {},
      );
    const [copy, slower] = [await against(plain), await against(more)];
    return { tie: copy.verdict === 'tie', slower: slower.verdict === 'slower', ratios: [copy.ratio, slower.ratio] };
  },
  /** A tie is a baseline that stays. */
  async Tune(model, plain, more) {
    const same = await tune(model, { plain, copy: plain });
    const better = await tune(model, { more, plain });
    const ratios = [same.candidates[1].ratio / same.candidates[0].ratio, better.speedup];
    return { tie: same.winner.variant === 'plain', slower: better.winner.variant === 'plain', ratios };
  },
};

/** `errors` are those of the median ratios over the tries, and `worst` is that of any one ratio. */
export async function trials(feature, device, browser, inPlace) {
  const all = [];
  for (let seed = 0; seed < TRIES; seed++) {
    const plain = { bytes: bytesOf(seed), inPlace };
    const more = { ...plain, work: MORE_WORK };
    await Model.run(device, browser, seed, async (model) => {
      const { ratios, ...said } = await feature(model, plain, more);
      const errors = [ratios[0] - 1, (ratios[1] * model.trueNs(plain)) / model.trueNs(more) - 1];
      all.push({ ...said, errors, seconds: model.now / 1e9, longestSubmitMs: model.longestSubmitMs });
    });
  }
  return {
    ties: all.filter(({ tie }) => tie).length,
    slower: all.filter(({ slower }) => slower).length,
    error: Math.max(...[0, 1].map((i) => Math.abs(median(all.map(({ errors }) => errors[i]))))),
    worst: Math.max(...all.flatMap(({ errors }) => errors.map(Math.abs))),
    seconds: median(all.map(({ seconds }) => seconds)),
    longestSubmitMs: Math.max(...all.map(({ longestSubmitMs }) => longestSubmitMs)),
  };
}
