// Runs Programs on the caller's device and buffers.
import { Binder, limitsUsed } from './binder.ts';
import { Binding, type Compiled, type GivenResource } from './binding.ts';
import { lackFor, programsFor, refuse, valuesFor, valuesText, type Program, type Values } from './choose.ts';
import { createPipeline, type Pipeline } from './encode.ts';
import type { Launch } from './program.ts';

export interface Kernel<Name extends string, Given = Values> {
  /** Checks the values and the buffers, and makes the scratch memory and bind groups that go with them. */
  bind(buffers: Record<Name, GivenResource>, values?: Given): Bound;
}

/** Assay's player brings a binder of its own. */
export interface RuntimeKernel<Name extends string> {
  bind(buffers: Record<Name, GivenResource>, values?: Values, binder?: Binder): Bound;
}

export interface Bound {
  /** Records one execution in an open compute pass, or in a new one, which `descriptor` may label or time. */
  encode(target: GPUCommandEncoder | GPUComputePassEncoder, descriptor?: GPUComputePassDescriptor): void;
  /** Frees what `bind` made. The caller's buffers are left alone. */
  destroy(): void;
}

async function compileShader(
  device: GPUDevice,
  program: Program,
  shader: Program['shaders'][number],
): Promise<Pipeline> {
  const { code, entryPoint, entries } = shader;
  const module = device.createShaderModule({ label: program.label, code });
  const wrong = (await module.getCompilationInfo()).messages.find(({ type }) => type === 'error');
  if (wrong) refuse(program, `line ${wrong.lineNum} of the WGSL does not compile here: ${wrong.message}`);
  return createPipeline(device, { module, entryPoint }, entries);
}

/** Compiles each Program that the device can run. The first one's values are the defaults. */
export async function createKernel<Name extends string>(
  device: GPUDevice,
  programs: Program<Name>[],
  compile = compileShader,
): Promise<RuntimeKernel<Name>> {
  const usable = programs.filter((program) => !lackFor(program, device));
  const last = programs[programs.length - 1]!;
  if (usable.length === 0) refuse(last, lackFor(last, device)!);
  const pipelines = new Map<string, Promise<Pipeline>>();
  const compiled = await Promise.all(
    usable.map(async (program): Promise<Compiled> => {
      const own = program.shaders.map((shader) => {
        // One text may be bound to samplers that filter, and to some that do not.
        const key = JSON.stringify(shader.entries) + shader.code;
        if (!pipelines.has(key)) pipelines.set(key, compile(device, program, shader));
        return pipelines.get(key)!;
      });
      const clears = program.steps.filter((step): step is Launch => 'clears' in step);
      const steps = program.steps.filter((step) => !('clears' in step));
      return {
        ...program,
        steps,
        clears,
        pipelines: await Promise.all(own),
      };
    }),
  );
  const limits = limitsUsed(device);
  return {
    bind(buffers, given = {}, binder = new Binder(device, limits)) {
      const values = valuesFor(programs[0]!, given);
      const program = programsFor(compiled, values)[0]!;
      const binding = new Binding(binder, program, values);
      try {
        binding.bind(buffers);
      } catch (thrown) {
        binding.destroy();
        const at = valuesText(program, values);
        throw thrown instanceof RangeError ? refuse(program, `${at && `with ${at}, `}${thrown.message}`) : thrown;
      }
      return { encode: (target, descriptor) => binding.encode(target, descriptor), destroy: () => binding.destroy() };
    },
  };
}
