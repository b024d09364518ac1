// ONNX Runtime Web, with inputs and output bound to GPU buffers, and graph capture where a graph allows it. It ships
// two WebGPU providers, the native one and the older JSEP, whose kernels differ: both are entered.
import * as jsep from 'onnxruntime-web/all';
import * as native from 'onnxruntime-web/webgpu';
import { elementCount } from '../../../src/tensor/shape.ts';
import { roundUp } from '../../../src/wgsl/sema/types.ts';
import { NO_RECIPE, type Entrant, type Peer, type Way } from './entrant.ts';
import { GRAPHS } from './onnx-graphs.ts';
import { bytesOf, modelOf, type Graph, type Tensor } from './onnx-model.ts';

type Runtime = typeof native;

async function open(ort: Runtime, graph: Graph, enableGraphCapture: boolean): Promise<Entrant> {
  if (graph.refusal) throw new Error(graph.refusal);
  const session = await ort.InferenceSession.create(modelOf(graph), {
    executionProviders: [{ name: 'webgpu', preferredLayout: graph.layout }],
    preferredOutputLocation: 'gpu-buffer',
    enableGraphCapture,
    logSeverityLevel: 4,
    extra: { session: { disable_cpu_ep_fallback: '1' } },
  });
  const device = (await ort.env.webgpu.device) as GPUDevice;
  const onDevice = (
    { type, shape }: Pick<Tensor, 'type' | 'shape'>,
    bytes?: Uint8Array<ArrayBuffer>,
  ): native.Tensor => {
    const size = roundUp(bytes?.length ?? 4 * elementCount(shape), 16);
    const buffer = device.createBuffer({
      size,
      usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
    });
    if (bytes) device.queue.writeBuffer(buffer, 0, bytes);
    return ort.Tensor.fromGpuBuffer(buffer, { dataType: type, dims: shape });
  };
  const feeds = Object.fromEntries(
    Object.entries(graph.inputs).map(([name, one]) => [name, onDevice(one, bytesOf(one))]),
  );
  // A captured graph keeps the output buffer that it made, and loses track of one that it was given.
  const fetches = { out: enableGraphCapture ? null : onDevice(graph.out) };
  return {
    device,
    type: graph.out.type,
    call: () => session.run(feeds, fetches).then(({ out }) => out!.gpuBuffer),
  };
}

export const peer: Peer = async (kernel, { inputs, dims }) => {
  const graphs = GRAPHS[kernel]?.(inputs, dims);
  if (!graphs) return NO_RECIPE;
  return Object.entries({ native, JSEP: jsep }).flatMap(([provider, ort]) => {
    ort.env.wasm.numThreads = 1;
    ort.env.logLevel = 'fatal';
    ort.env.webgpu.powerPreference = 'high-performance';
    return graphs.map((graph): Way => {
      const way = (captured: boolean): Way => ({
        name: `${graph.name} (${provider}${captured ? ', captured' : ''})`,
        axes: graph.axes,
        open: () => open(ort, graph, captured),
      });
      return graph.refusal ? way(false) : { ...way(true), fallback: way(false) };
    });
  });
};
