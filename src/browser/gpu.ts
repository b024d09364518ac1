// Firefox looks for finished GPU work only every 100 ms, and at each submit (Mozilla's bug 1870699). So while anything
// waits for a device of Assay's own, an empty submit asks again and again, and the wait ends within milliseconds.

/** A wait is made longer by about this share of itself, so a long one costs few submits. */
const SHARE = 1 / 64;

function polled<T>(queue: GPUQueue, wait: Promise<T>): Promise<T> {
  const started = performance.now();
  const poll = (): void => {
    queue.submit([]);
    timer = setTimeout(poll, Math.max(1, SHARE * (performance.now() - started)));
  };
  let timer = setTimeout(poll);
  return wait.finally(() => clearTimeout(timer));
}

function pollWhileWaiting(device: GPUDevice): GPUDevice {
  const { queue } = device;
  const workDone = queue.onSubmittedWorkDone.bind(queue);
  queue.onSubmittedWorkDone = () => polled(queue, workDone());
  const createBuffer = device.createBuffer.bind(device);
  device.createBuffer = (descriptor) => {
    const buffer = createBuffer(descriptor);
    const mapAsync = buffer.mapAsync.bind(buffer);
    buffer.mapAsync = (...range) => polled(queue, mapAsync(...range));
    return buffer;
  };
  return device;
}

/** The browser's WebGPU, for an engine. `navigator.gpu` itself, and so a device of the page's own, stays as it is. */
export function browserGpu(): GPU | undefined {
  const { gpu, userAgent } = navigator;
  if (!gpu || !userAgent.includes('Firefox/')) return gpu;
  return {
    wgslLanguageFeatures: gpu.wgslLanguageFeatures,
    getPreferredCanvasFormat: () => gpu.getPreferredCanvasFormat(),
    async requestAdapter(options) {
      const adapter = await gpu.requestAdapter(options);
      if (!adapter) return null;
      const requestDevice = adapter.requestDevice.bind(adapter);
      adapter.requestDevice = (descriptor) => requestDevice(descriptor).then(pollWhileWaiting);
      return adapter;
    },
  } as GPU;
}
