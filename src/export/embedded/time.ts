// Times a kernel that has been found right, with Assay's own clock and sampler.
import type { GivenResource } from '../../runtime/binding.ts';
import type { Operand, Program } from '../../runtime/choose.ts';
import { compute } from '../../runtime/formula.ts';
import type { Kernel } from '../../runtime/kernel.ts';
import { instantiate } from '../../runtime/program.ts';
import type { Benchmark } from '../../timing/clock.ts';
import { cachesFor, rotating, rotationFor, sliceBytesOf, Slices, type BoundCopies } from '../../timing/copies.ts';
import { emptyDispatch, launchNsOf, withLaunch, type LaunchTiming } from '../../timing/launch.ts';
import { timeInRounds } from '../../timing/rounds.ts';
import { Sampler } from '../../timing/sampler.ts';
import type { Caches } from '../../timing/statistics.ts';
import { Stopwatch } from '../../timing/stopwatch.ts';
import type { Bits } from './data.ts';
import { copyResource, upload, type OperandResource } from './resources.ts';

interface Timed {
  program: Program;
  operands: Record<string, Operand>;
  caches?: Caches | undefined;
}

interface Adapter {
  device: GPUDevice;
  software: boolean;
}

const PAGE_BUDGET = { samples: 21, ms: 1000, decidingMs: 0 };
/** Each copy is bound by itself, with uniforms and scratch memory of its own, so it counts as at least this. */
const LEAST_BINDING_BYTES = 2 ** 16;

/** One operand's copies. */
interface OperandCopies {
  at(copy: number): GivenResource;
  restore(encoder: GPUCommandEncoder, first: number, count: number): void;
  destroy(): void;
}

function copiesOf(device: GPUDevice, operand: Operand, original: OperandResource, count: number): OperandCopies {
  if (!('format' in original)) {
    const slices = new Slices(device, original, original.size, count);
    return {
      at: (copy) => ({ buffer: slices.buffer, offset: copy * slices.stride, size: original.size }),
      restore: (encoder, first, count) => slices.restore(encoder, first, count),
      destroy: () => slices.destroy(),
    };
  }
  const textures = Array.from({ length: count }, () => device.createTexture(operand.texture!));
  const restore: OperandCopies['restore'] = (encoder, first, count) =>
    textures.slice(first, first + count).forEach((texture) => copyResource(encoder, original, texture));
  const encoder = device.createCommandEncoder();
  restore(encoder, 0, count);
  device.queue.submit([encoder.finish()]);
  return { at: (copy) => textures[copy]!, restore, destroy: () => textures.forEach((texture) => texture.destroy()) };
}

function benchmarkOf(
  { device, software }: Adapter,
  kernel: Kernel<string>,
  { program, operands, caches }: Timed,
  starts: Map<string, Bits>,
): Benchmark {
  const values = new Map(Object.entries(program.values));
  const { length: dispatches } = instantiate(program.steps, values).calls;
  const names = [...starts.keys()];
  const spent = names.filter((name) => ['in-place', 'consumed'].includes(operands[name]!.role));
  const bytesOf = (some: string[]): number =>
    some.reduce((sum, name) => sum + sliceBytesOf(starts.get(name)!.byteLength), 0);
  const all = program.buffers.reduce((sum, { bytes }) => sum + compute(bytes, values), 0);
  const bytes = Math.max(all, LEAST_BINDING_BYTES);
  const hasTexture = names.some((name) => operands[name]!.texture);
  const wanted = hasTexture ? 'warm' : cachesFor(caches, software, bytesOf(names));
  const rotation = rotationFor(
    wanted,
    { dispatches, bytes, carriedBytes: spent.length > 0 ? bytes : 0 },
    device.limits,
  );
  const originals = Object.fromEntries(names.map((name) => [name, upload(device, operands[name]!, starts.get(name)!)]));

  const bind = (count: number): BoundCopies => {
    const copied = rotation.caches === 'cold' && count > 1 ? names : spent;
    const copies = new Map(copied.map((name) => [name, copiesOf(device, operands[name]!, originals[name]!, count)]));
    const bounds = Array.from({ length: count }, (_, copy) =>
      kernel.bind(Object.fromEntries(names.map((name) => [name, copies.get(name)?.at(copy) ?? originals[name]!]))),
    );
    return {
      encode(pass, first, executions) {
        for (let i = 0; i < executions; i++) bounds[(first + i) % count]!.encode(pass);
      },
      restore: (encoder, first, some) => spent.forEach((name) => copies.get(name)!.restore(encoder, first, some)),
      destroy: () => [...bounds, ...copies.values()].forEach((one) => one.destroy()),
    };
  };
  return { dispatches, divisible: false, guessNs: 0, ...rotating(rotation, bind) };
}

/** Null where it launches nothing. */
export async function time(
  adapter: Adapter,
  kernel: Kernel<string>,
  timed: Timed,
  starts: Map<string, Bits>,
): Promise<LaunchTiming | null> {
  const benchmark = benchmarkOf(adapter, kernel, timed, starts);
  if (benchmark.dispatches === 0) return null;
  const empty = await emptyDispatch(adapter.device);
  const stopwatch = new Stopwatch(adapter.device, adapter.software);
  const sample = async (): Promise<LaunchTiming> => {
    const launch = new Sampler(empty, stopwatch);
    const [timing] = await timeInRounds([new Sampler(benchmark, stopwatch)], PAGE_BUDGET, () => {}, [launch]);
    return withLaunch(timing!, benchmark.dispatches * launchNsOf(launch));
  };
  const first = await sample();
  // Samples by two clocks cannot be compared.
  return stopwatch.mixed ? sample() : first;
}
