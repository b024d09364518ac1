// What the peers expect of a browser, and Node 20 or Dawn's binding lacks.
import { readFile } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';

export function standInForBrowser(gpu: GPU | undefined): void {
  Object.defineProperty(globalThis, 'navigator', { value: { gpu, userAgent: '' } });
  if (!gpu) return;

  // jax-js maps over iterators.
  Object.getPrototypeOf(Object.getPrototypeOf([].values())).map ??= function (
    this: Iterable<unknown>,
    each: (item: unknown) => unknown,
  ) {
    return Array.from(this, each);
  };

  // Node 20 would spend minutes of every core on optimizing ONNX Runtime's WebAssembly, during the samples.
  setFlagsFromString('--liftoff-only');

  // ONNX Runtime fetches the WebAssembly that lies beside it, and uploads from shared memory.
  globalThis.fetch = async (url) =>
    new Response(await readFile(new URL(String(url))), { headers: { 'content-type': 'application/wasm' } });
  const { writeBuffer } = GPUQueue.prototype;
  GPUQueue.prototype.writeBuffer = function (buffer, at, data, from = 0, size) {
    const view = data instanceof SharedArrayBuffer ? new Uint8Array(data) : (data as Uint8Array);
    if (!(view.buffer instanceof SharedArrayBuffer)) return writeBuffer.call(this, buffer, at, data, from, size);
    return writeBuffer.call(this, buffer, at, view.slice(from, size === undefined ? undefined : from + size));
  };
}
