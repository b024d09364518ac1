// From WGSL text to a pipeline, once for each device.
import { LRUCache } from 'lru-cache';
import { createPipeline, type Entry, type Pipeline } from '../runtime/encode.ts';
import type { Device } from './device.ts';

type Built = Pipeline | Error;

/** What a device has made of a text. The messages are kept raw: the same text may come from other lines next time. */
interface Compiled {
  module: GPUShaderModule;
  messages: Promise<readonly GPUCompilationMessage[]>;
  /** By the layout, since a text may be bound to samplers that filter, and to some that do not. */
  built: Map<string, Promise<Built>>;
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
    cache.set(code, { module, messages: module.getCompilationInfo().then((info) => info.messages), built: new Map() });
  }
  return cache.get(code)!;
}

export function build(device: Device, code: string, entryPoint: string, entries: Entry[]): Promise<Built> {
  const text = compiled(device, code);
  const layout = JSON.stringify(entries);
  if (text.built.has(layout)) return text.built.get(layout)!;
  const { gpu } = device;
  gpu.pushErrorScope('validation');
  const building = createPipeline(gpu, { module: text.module, entryPoint }, entries);
  gpu.popErrorScope().catch(() => null);
  const built = building.catch((failure: Error) => new Error(failure.message));
  text.built.set(layout, built);
  return built;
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
