// From WGSL text to a pipeline, once for each device.
import { LRUCache } from 'lru-cache';
import type { Device } from './device.ts';

export type Entry = GPUBindGroupLayoutEntry & { group: number };

export interface Pipeline {
  pipeline: GPUComputePipeline;
  /** By group. */
  layouts: GPUBindGroupLayout[];
}

type Built = Pipeline | Error;

/** What a device has made of a text. The messages are kept raw: the same text may come from other lines next time. */
interface Compiled {
  module: GPUShaderModule;
  messages: Promise<readonly GPUCompilationMessage[]>;
  built?: Promise<Built>;
}

const COMPILE_SECONDS = 120;

const caches = new WeakMap<Device, LRUCache<string, Compiled>>();

export function compiled(device: Device, code: string): Compiled {
  if (!caches.has(device)) caches.set(device, new LRUCache({ max: 256 }));
  const cache = caches.get(device)!;
  if (!cache.has(code)) {
    // The same error is in the messages, with its place.
    device.gpu.pushErrorScope('validation');
    const module = device.gpu.createShaderModule({ code });
    device.gpu.popErrorScope().catch(() => null);
    cache.set(code, { module, messages: module.getCompilationInfo().then((info) => info.messages) });
  }
  return cache.get(code)!;
}

/** The layout is explicit, so that it never depends on what the compiler finds to be unused. */
export function build(device: Device, code: string, entryPoint: string, entries: Entry[]): Promise<Built> {
  const text = compiled(device, code);
  if (text.built) return text.built;
  const { gpu } = device;
  gpu.pushErrorScope('validation');
  const layouts = Array.from({ length: Math.max(0, ...entries.map(({ group }) => group + 1)) }, (_, group) =>
    gpu.createBindGroupLayout({ entries: entries.filter((entry) => entry.group === group) }),
  );
  const layout = gpu.createPipelineLayout({ bindGroupLayouts: layouts });
  gpu.popErrorScope().catch(() => null);
  return (text.built = gpu.createComputePipelineAsync({ layout, compute: { module: text.module, entryPoint } }).then(
    (pipeline) => ({ pipeline, layouts }),
    (failure: Error) => new Error(failure.message),
  ));
}

/** A compile cannot be stopped, but it runs beside other work, so nobody has to keep waiting for it. */
export function awaited(building: Promise<Built>, signal: AbortSignal | undefined): Promise<Built> {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const late = new Error(`The adapter's compiler has not finished after ${COMPILE_SECONDS} s.`);
    const timer = setTimeout(() => resolve(late), 1000 * COMPILE_SECONDS);
    const abort = (): void => {
      clearTimeout(timer);
      reject(signal!.reason);
    };
    signal?.addEventListener('abort', abort, { once: true });
    void building.then((built) => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      resolve(built);
    });
  });
}
