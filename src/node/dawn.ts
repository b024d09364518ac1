// WebGPU in Node. macOS always has Metal, Windows has a software adapter of its own, and Linux needs vulkan.ts.
import { createRequire } from 'node:module';
import { totalmem } from 'node:os';
import { AssayError } from '../base/outcome.ts';
import { Engine } from '../engine/engine.ts';
import { callReference } from './reference.ts';
import { loadFailure } from './requirements.ts';
import { TuningFile, type TuningFilePlace } from './tuning-file.ts';
import { addSwiftShader } from './vulkan.ts';

/** Dawn withholds `shader-f16` from NVIDIA's Vulkan driver over failed conformance tests. Here a verdict tests each kernel. */
const F16_ON_NVIDIA = 'enable-dawn-features=vulkan_enable_f16_on_nvidia';

/** Loads Dawn's native library, and installs WebGPU's globals, such as `GPUBufferUsage`. */
async function loadDawn(): Promise<typeof import('webgpu')> {
  const dawn = await import('webgpu').catch((thrown: NodeJS.ErrnoException) => {
    throw new AssayError('no-adapter', loadFailure(thrown));
  });
  Object.assign(globalThis, dawn.globals);
  return dawn;
}

async function open(rounded: boolean): Promise<GPU | undefined> {
  if (process.platform === 'linux') addSwiftShader();
  const { create } = await loadDawn();
  const without = (...features: string[]): GPU =>
    create([F16_ON_NVIDIA, ...(features.length > 0 ? [`disable-dawn-features=${features.join()}`] : [])]);
  const rounding = rounded ? [] : ['timestamp_quantization'];
  const gpu = without(...rounding);
  const adapter = await gpu.requestAdapter();
  if (!adapter?.info.isFallbackAdapter) return adapter ? gpu : undefined;
  // SwiftShader takes seconds to compile its own zeroing of a few KiB of workgroup memory, and Dawn's takes none.
  return without(...rounding, 'use_vulkan_zero_initialize_workgroup_memory_extension');
}

/** Held for good: Dawn frees its instance with this object, even under devices that are in use. */
const opened = new Map<boolean, Promise<GPU | undefined>>();

/** Dawn, with WebGPU's globals installed; undefined where it has no adapter. `rounded` leaves timestamps as Chrome does. */
export function openGpu(rounded = false): Promise<GPU | undefined> {
  if (!opened.has(rounded)) opened.set(rounded, open(rounded));
  return opened.get(rounded)!;
}

export function dawnVersion(): string {
  const { version } = createRequire(import.meta.url)('webgpu/package.json') as { version: string };
  return `Dawn ${version} on ${process.platform} ${process.arch}`;
}

export interface EngineSetup {
  /** Without one, decisions last as long as the engine. */
  cache?: TuningFilePlace;
  /** The simulator stands in for Dawn, which is not even loaded. */
  simulator?: boolean;
}

export async function openEngine({ cache, simulator }: EngineSetup, device?: GPUDevice): Promise<Engine> {
  if (simulator) return new Engine({ gpu: undefined, simulation: 'always', callReference });
  // Beside the caller's device, Dawn only says which features the language has, which takes no adapter.
  const gpu = device ? (await loadDawn()).create([]) : await openGpu();
  const tuningStore = cache && new TuningFile(cache);
  const memoryBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return new Engine({ gpu, device, callReference, memoryBytes, tuningStore, runtime: dawnVersion() });
}
