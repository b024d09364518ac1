// Each gallery kernel, tuned, beside jax-js, TensorFlow.js and ONNX Runtime Web. The contest itself is in page/.
//
//   npm run bench -- gallery [--only matmul,sum] [--budget SECONDS] [--case NAME] [--dawn] [--ways] [--json PATH]
//
// --only    these folders of public/examples, in place of all that have a case named `bench`
// --budget  seconds of tuning for each kernel, in place of the default policy's
// --case    another case than `bench`; `first` is each kernel's first
// --dawn    on Dawn in Node, for a machine with a GPU and no browser
// --ways    print every way in which a peer was tried, and not only its best
// --json    where the figures go, in place of .assay/bench-gallery.json
import { fork } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { galleryKernel } from '../../scripts/cards.ts';
import { dawnVersion } from '../../src/node/dawn.ts';
import { example } from '../app.ts';
import { withPage } from './browser.ts';
import { printContest, printTable, summaryOf, type Lost } from './gallery-table.ts';
import type { Contest, Jobs, Outcome } from './page/jobs.ts';

export const GALLERY_OPTIONS = {
  only: { type: 'string' },
  budget: { type: 'string' },
  case: { type: 'string' },
  dawn: { type: 'boolean' },
  ways: { type: 'boolean' },
  json: { type: 'string' },
} as const;

type Options = Partial<Record<'only' | 'budget' | 'case' | 'json', string> & Record<'dawn' | 'ways', boolean>>;

/** Each job starts afresh, so that no kernel inherits another's GPU memory. */
type Host = <Job extends keyof Jobs>(job: Job, contest?: Contest) => Promise<Outcome<Job>>;

const PEERS = ['@jax-js/jax', '@tensorflow/tfjs-backend-webgpu', 'onnxruntime-web'];

/** A call on the device cannot be interrupted, so a job that is stuck is ended whole. */
const limitMs = (contest?: Contest): number => 1000 * (900 + 2 * (contest?.budget ?? 0));

function contestsOf({ only, budget, case: wanted = 'bench' }: Options): Contest[] {
  const ids = only?.split(',') ?? readdirSync(new URL('../../public/examples/', import.meta.url));
  return ids.flatMap((id) => {
    const files = Object.entries(example(id));
    const kernel = galleryKernel(new Map(files));
    if (!kernel && only) throw new Error(`${id} is not in the gallery: it has no case "bench".`);
    if (!kernel) return [];
    const name = wanted === 'first' ? kernel.cases[0]!.name : wanted;
    if (!kernel.cases.some((one) => one.name === name)) throw new Error(`${id} has no case "${name}".`);
    const { dtypes } = kernel.keys.find((key) => !key.dtypes.includes('F16'))!;
    return {
      id,
      files,
      selection: { kernel: kernel.name, case: name, dtypes },
      budget: budget ? Number(budget) : undefined,
    };
  });
}

const onDawn: Host = (job, contest) =>
  new Promise((resolve, reject) => {
    const child = fork(new URL('gallery-dawn.ts', import.meta.url), {
      serialization: 'advanced',
      timeout: limitMs(contest),
    });
    let reply: { value?: never; failure?: string } | undefined;
    child.on('message', (message) => (reply = message as typeof reply));
    child.on('close', (status, signal) =>
      reply?.value
        ? resolve(reply.value)
        : reject(new Error(reply?.failure ?? `Dawn's process ended (${signal ?? status}).`)),
    );
    child.send([job, contest]);
  });

async function measure(host: Host, runtime: string, contests: Contest[], options: Options): Promise<void> {
  const { adapter, peaks: first } = await host('machine');
  let peaks = first;
  console.log(`\nThe gallery in ${runtime}, on ${adapter.name}${adapter.software ? ', a software adapter' : ''}`);
  const [results, lost] = [[] as Outcome<'contest'>[], [] as Lost[]];
  for (const contest of contests) {
    try {
      results.push(await host('contest', contest));
      printContest(results.at(-1)!, options.ways);
      // A shared machine's speed drifts, and a roof is the best that it can do.
      const now = (await host('machine')).peaks;
      if (peaks && now) peaks = { gflops: Math.max(peaks.gflops, now.gflops), gbps: Math.max(peaks.gbps, now.gbps) };
    } catch (thrown) {
      lost.push({ id: contest.id, failure: (thrown as Error).message });
      process.exitCode = 1;
    }
  }
  const summary = summaryOf(results, peaks);
  printTable(summary, peaks, lost, adapter.software);

  const versionOf = (name: string): string =>
    JSON.parse(readFileSync(new URL(`../../node_modules/${name}/package.json`, import.meta.url), 'utf8')).version;
  const versions = Object.fromEntries(PEERS.map((name) => [name, versionOf(name)]));
  const { json: path = '.assay/bench-gallery.json' } = options;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    JSON.stringify({ version: 1, options, runtime, versions, adapter, peaks, ...summary, lost }, null, 2),
  );
  console.log(`  Every sample is in ${path}.`);
}

export async function gallery(options: Options): Promise<void> {
  const contests = contestsOf(options);
  if (options.dawn) return measure(onDawn, dawnVersion(), contests, options);
  await withPage('peers', async (first) => {
    const browser = first.context().browser()!;
    await first.goto('./');
    const inPage: Host = async (job, contest) => {
      const page = await browser.newPage();
      const timer = setTimeout(() => void page.close({ reason: 'It passed its time limit.' }), limitMs(contest));
      try {
        await page.goto(first.url());
        return await page.evaluate(([job, contest]) => Reflect.get(window, 'JOBS')[job](contest), [
          job,
          contest,
        ] as const);
      } finally {
        clearTimeout(timer);
        await page.close();
      }
    };
    await measure(inPage, `Chromium ${browser.version()}`, contests, options);
  });
}
