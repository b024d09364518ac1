// Draws a Picture on a canvas. An exported page ships this.
import type { Picture } from './types.ts';

const SURFACE_FORMAT = 'rgba8unorm';
/** WebGPU copies a texture's rows into a buffer at multiples of this many pixels. */
const ROW_PIXELS = 64;
const ADDED = { srcFactor: 'one', dstFactor: 'one' } as const;

interface Copy {
  texture: GPUTexture;
  staging: GPUBuffer;
  image: ImageData;
}

/**
 * A GPU draws straight on the canvas. A software adapter draws on a texture, which is copied to a 2-D canvas: its pixels
 * are in the CPU's memory anyway, and Chromium on Linux loses every device once SwiftShader presents without Vulkan.
 */
export class Surface {
  private built: { code: string; pipeline: GPURenderPipeline } | undefined;
  private copy: Copy | undefined;
  private readonly context: GPUCanvasContext | OffscreenCanvasRenderingContext2D;

  constructor(
    private readonly device: GPUDevice,
    private readonly canvas: OffscreenCanvas,
    software: boolean,
  ) {
    this.context = software ? canvas.getContext('2d', { willReadFrequently: true })! : canvas.getContext('webgpu')!;
    if ('configure' in this.context) this.context.configure({ device, format: SURFACE_FORMAT });
  }

  /** Gives what to call once `encoder` is submitted. On a software adapter, that must end before the next draw. */
  draw(encoder: GPUCommandEncoder, picture: Picture, source: GPUBuffer | GPUTexture): () => Promise<void> {
    const { canvas, context, device } = this;
    const { width, height, points } = picture;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const target = 'configure' in context ? context.getCurrentTexture() : this.copyFor(context, picture).texture;
    const pipeline = this.pipelineFor(picture);
    const entries = [{ binding: 0, resource: 'format' in source ? source.createView() : { buffer: source } }];
    const pass = encoder.beginRenderPass({
      colorAttachments: [
        { view: target.createView(), loadOp: 'clear', storeOp: 'store', clearValue: [0.02, 0.025, 0.05, 1] },
      ],
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.draw(3 * (points ?? 1));
    pass.end();
    if ('configure' in context) return async () => undefined;

    const { texture, staging, image } = this.copy!;
    encoder.copyTextureToBuffer({ texture }, { buffer: staging, bytesPerRow: 4 * image.width }, [width, height]);
    return async () => {
      await staging.mapAsync(GPUMapMode.READ);
      image.data.set(new Uint8Array(staging.getMappedRange()));
      staging.unmap();
      context.putImageData(image, 0, 0);
    };
  }

  destroy(): void {
    this.copy?.texture.destroy();
    this.copy?.staging.destroy();
  }

  private copyFor(context: OffscreenCanvasRenderingContext2D, { width, height }: Picture): Copy {
    if (this.copy?.texture.width === width && this.copy.texture.height === height) return this.copy;
    this.destroy();
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    const texture = this.device.createTexture({ size: [width, height], format: SURFACE_FORMAT, usage });
    const image = context.createImageData(Math.ceil(width / ROW_PIXELS) * ROW_PIXELS, height);
    const readable = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const staging = this.device.createBuffer({ size: image.data.length, usage: readable });
    return (this.copy = { texture, staging, image });
  }

  private pipelineFor({ code, points }: Picture): GPURenderPipeline {
    if (this.built?.code === code) return this.built.pipeline;
    const module = this.device.createShaderModule({ code });
    const blend = points === null ? undefined : { color: ADDED, alpha: ADDED };
    const pipeline = this.device.createRenderPipeline({
      layout: 'auto',
      vertex: { module, entryPoint: 'place' },
      fragment: { module, entryPoint: 'paint', targets: [{ format: SURFACE_FORMAT, blend }] },
    });
    this.built = { code, pipeline };
    return pipeline;
  }
}
