// What playing adds to a kernel's own work, and whether it holds more memory as it goes on.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { exampleProject } from '../../scripts/examples.ts';
import { loadFrames, writeStart, type Loaded } from '../../src/engine/play/load.ts';
import { paperCanvas } from '../../src/engine/play/testing.ts';
import { BoundPlan, Pool } from '../../src/gpu/bound-plan.ts';
import { compile } from '../../src/gpu/compile.ts';
import { Devices, type Device } from '../../src/gpu/device.ts';
import { openGpu } from '../../src/node/dawn.ts';
import { callReference } from '../../src/node/reference.ts';
import { Surface } from '../../src/play/surface.ts';
import { USAGE } from '../../src/runtime/binder.ts';
import { median } from '../../src/timing/statistics.ts';
import { problemOf } from '../../src/verify/select.ts';
import { printGoal, printRatio } from './report.ts';
import { inTurns } from './turns.ts';

const EXAMPLES = ['life', 'reaction-diffusion', 'n-body', 'fluid', 'julia', 'pixel-sort'];
const ROUNDS = 301;
/** The heap does not feel what WebGPU's wrappers hold, so without collections the process swings by tens of MiB. */
const FRAMES = { early: 1000, late: 10_000, betweenCollections: 500 };

async function load(devices: Devices, name: string, testCase: string): Promise<Loaded> {
  const project = exampleProject(name);
  const variant = problemOf(project, {})!.variants.at(-1)!.name;
  const problem = problemOf(project, { case: testCase, variant }, { devices, callReference })!;
  const loaded = await loadFrames(problem, (await devices.current())!);
  writeStart(loaded);
  return loaded;
}

/** A value changes with each frame, as under a moving pointer, so that every frame is bound anew. */
function framesOf({ frames }: Loaded, surface?: Surface): () => Promise<unknown> {
  const { param, source } = frames.playback.bind[0]!;
  let frame = 0;
  return () => frames.run({ [param]: source === 'frame' ? ++frame : ++frame * 1e-6 }, false, surface);
}

const surfaceOn = ({ gpu }: Device): Surface => new Surface(gpu, paperCanvas().canvas as OffscreenCanvas, true);

const timed = (work: () => Promise<unknown>) => async (): Promise<number> => {
  const started = performance.now();
  await work();
  return performance.now() - started;
};

/** The bare loop writes a uniform's worth, and dispatches the same WGSL without a guard, on bind groups that were made once. */
async function compare(devices: Devices, name: string): Promise<void> {
  const device = (await devices.current())!;
  const loaded = await load(devices, name, 'live');
  const { plan } = loaded.planned;
  const pool = new Pool(device);
  const bound = new BoundPlan(pool, plan, (await compile(device, plan)).programs, loaded.problem.contentsOf(plan));
  const uniform = pool.own(device.gpu.createBuffer({ size: 16, usage: USAGE.UNIFORM | USAGE.COPY_DST }));
  const words = new Uint32Array(4);
  const bare = (): Promise<unknown> => {
    device.gpu.queue.writeBuffer(uniform, 0, words);
    const encoder = device.gpu.createCommandEncoder();
    const pass = encoder.beginComputePass();
    bound.encode(pass, loaded.frames.playback.stepsPerFrame);
    pass.end();
    device.gpu.queue.submit([encoder.finish()]);
    return device.gpu.queue.onSubmittedWorkDone();
  };
  const drawn = framesOf(loaded, pool.own(surfaceOn(device)));
  const samples = await inTurns(ROUNDS, { bare: timed(bare), played: timed(framesOf(loaded)), drawn: timed(drawn) });
  const [plain, played, whole] = Object.values(samples).map((ms) => median(ms).toFixed(1));
  const ratio = median(samples.played!.map((ms, i) => ms / samples.bare![i]!));
  printRatio(`${name}: bare ${plain} ms, played ${played} ms, ${whole} ms with its picture`, ratio, { most: 1.2 });
  loaded.frames.destroy();
  pool.destroy();
}

async function memory(devices: Devices): Promise<void> {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  const next = framesOf(await load(devices, 'n-body', 'small'), surfaceOn((await devices.current())!));
  const usages: NodeJS.MemoryUsage[] = [];
  for (let frame = 1; frame <= FRAMES.late; frame++) {
    await next();
    if (frame % FRAMES.betweenCollections !== 0) continue;
    collect();
    await new Promise(setImmediate);
    if (frame === FRAMES.early || frame === FRAMES.late) usages.push(process.memoryUsage());
  }
  for (const [what, key] of [
    ['The collected heap', 'heapUsed'],
    ['The process, with the adapter', 'rss'],
  ] as const) {
    const [early, late] = usages.map((usage) => usage[key] / 2 ** 20) as [number, number];
    const sizes = `${early.toFixed(1)} MiB after ${FRAMES.early} frames, ${late.toFixed(1)} MiB after ${FRAMES.late}`;
    printGoal(`${what}: ${sizes}`, late <= 1.1 * early, 'at most a tenth more');
  }
}

export async function play(only = EXAMPLES): Promise<void> {
  const devices = new Devices(await openGpu());
  console.log(`\nA played frame over a bare loop, paired, on ${(await devices.current())!.details.name}`);
  for (const name of EXAMPLES.filter((one) => only.includes(one))) await compare(devices, name);
  await memory(devices);
  await devices.close();
}
