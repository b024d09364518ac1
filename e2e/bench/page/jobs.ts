// What a fresh page, or a fresh process on Dawn, is asked to do. Arguments and results are plain data.
import { isError } from '../../../src/base/diagnostic.ts';
import { unwrap } from '../../../src/base/outcome.ts';
import { Engine } from '../../../src/engine/engine.ts';
import { GpuBackend } from '../../../src/gpu/backend.ts';
import type { Contents } from '../../../src/gpu/bound-plan.ts';
import { costOf } from '../../../src/plan/cost.ts';
import type { Plan } from '../../../src/plan/plan.ts';
import type { Settled } from '../../../src/tune/session.ts';
import { idOf } from '../../../src/tune/space.ts';
import { compare, excessOf } from '../../../src/verify/compare.ts';
import type { CallReference } from '../../../src/verify/reference.ts';
import { problemsOf } from '../../../src/verify/select.ts';
import { Sensitivity } from '../../../src/verify/sensitivity.ts';
import { TestData } from '../../../src/verify/test-data.ts';
import { toleranceFor } from '../../../src/verify/tolerance.ts';
import { planEntrant, taskOf } from './assay.ts';
import { permuted } from './data.ts';
import type { Peer, Way } from './entrant.ts';
import { Race, reasonOf, type WayResult } from './race.ts';
import { Runner, startCounting } from './runner.ts';

export const PEERS: Record<string, () => Promise<{ peer: Peer }>> = {
  'jax-js': () => import('./jax.ts'),
  'TF.js': () => import('./tfjs.ts'),
  'ONNX Runtime': () => import('./onnx.ts'),
};
const DEFAULT_PRECISION = { maxUlp: null, maxRelative: null, maxAbsolute: null };

export interface Contest {
  /** The example's folder. */
  id: string;
  files: [string, string][];
  selection: { kernel: string; case: string; dtypes: string[] };
  /** Seconds of tuning. */
  budget?: number;
}

/** A library's ways, or why it has none. */
export type Side = WayResult[] | string;

/** The references are this repository's own, so they need no sandbox. */
const callReference: CallReference = async ({ source, exportName, argument, outputs }) => {
  const module = await import(/* @vite-ignore */ `data:text/javascript,${encodeURIComponent(source)}`);
  const widened = Object.fromEntries(
    Object.entries(argument).map(([name, one]) => [name, typeof one === 'object' ? new Float64Array(one) : one]),
  );
  await module[exportName](widened);
  return { ok: true, outputs: outputs.map((name) => widened[name] as Float64Array) };
};

const newEngine = (): Engine => new Engine({ gpu: navigator.gpu, callReference });
const adapterOf = ({ adapterInfo: info }: GPUDevice): string => [info.vendor, info.architecture, info.device].join(' ');

async function compete({ id, files, selection, budget }: Contest) {
  const project = new Map(files);
  const chosen = problemsOf(project, selection)[0]!;
  const workload = unwrap(chosen.workload);
  const testData = new TestData(project, workload, callReference);
  const output = workload.outputs[0]!;
  const want = { shape: output.shape, values: (await testData.expected()).get(output.name)! };

  const started = performance.now();
  const settled: Settled[] = [];
  const { diagnostics } = await newEngine().tune(project, { selection, policy: { budget } }, (one) =>
    settled.push(one),
  );
  const tuningSeconds = (performance.now() - started) / 1000;
  const winner = settled[0]?.decision.winner;
  if (!winner) throw new Error(`The tuner found no winner. ${diagnostics[0]?.message ?? ''}`);
  const { candidates: space, decision } = settled[0]!;
  const { device } = space.context;
  const variant = space.variantOf(winner);

  const own = (name: string, plan: Plan): Way => ({ name, open: () => planEntrant(device, plan, testData.inputs()) });
  const { plan } = unwrap(space.plan(winner));
  const ours = own(idOf(winner), plan);
  const expected = await testData.expected();
  const backend = new GpuBackend(device);
  const execute = async (changed: Plan, contents: Contents): Promise<Contents> =>
    (await backend.compile(changed, { seconds: 60, advice: '' })).execute(contents);
  const sensitivity = new Sensitivity(testData, expected, [{ plan, details: backend.details, execute }]);
  const race = new Race(async (way) => {
    const entrant = await way.open();
    if (adapterOf(entrant.device) !== adapterOf(device.gpu)) throw new Error('it chose another adapter');
    const precision = way === ours ? variant.precision : { ...variant.precision, ...DEFAULT_PRECISION };
    const tolerance = toleranceFor(output.dtype, precision, want.values);
    const indices = { ...want, values: Float64Array.from(want.values, (_, i) => i) };
    const order = (way.axes ? permuted(indices, ...way.axes) : indices).values;
    return new Runner(entrant, order.length, async (stored) => {
      const got = new Float64Array(stored.length);
      stored.forEach((value, i) => (got[order[i]!] = value));
      const read = { ...output, got, want: want.values, tolerance, unwritten: null, integers: null };
      const excess = excessOf(read);
      const slack = excess && (await sensitivity.slack(new Map([[output.name, excess]])));
      return compare(read, slack?.get(output.name), precision, plan.span).findings.find(isError)?.message;
    });
  });
  const task = taskOf(workload, testData);

  startCounting();
  const [assay] = await race.heats([ours]);
  const peers: Record<string, Side> = {};
  for (const [name, load] of Object.entries(PEERS)) {
    const ways = await load()
      .then(({ peer }) => peer(id, task))
      .catch((thrown) => `it does not start here: ${reasonOf(thrown)}`);
    peers[name] = typeof ways === 'string' ? ways : await race.heats(ways);
  }
  const rivalled = Object.values(peers).some((side) => typeof side !== 'string' && side.some((way) => !way.failure));
  const first = chosen.variants[0]!;
  const [naive] = rivalled ? [] : await race.heats([own(first.name, unwrap(chosen.plan(first)).plan)]);
  await race.final();
  if (assay!.failure) throw new Error(`${assay!.way}: ${assay!.failure}`);

  const { flops, bytes } = costOf(variant, workload, winner.config);
  const { tried, ended } = decision.search ?? {};
  const candidates = decision.candidates.map(({ id, status, medianNs }) => ({ id, status, medianNs }));
  const tuning = { seconds: tuningSeconds, tried, ended, calls: decision.calls, candidates };
  return { id, dims: Object.fromEntries(chosen.case.dims), flops, bytes, assay: assay!, peers, naive, tuning };
}

export const JOBS = {
  async machine() {
    const engine = newEngine();
    const adapter = await engine.adapter();
    if (!adapter) throw new Error('WebGPU has no adapter here.');
    return { adapter, peaks: await engine.peaks() };
  },
  contest: compete,
};

export type Jobs = typeof JOBS;
export type Outcome<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>;
