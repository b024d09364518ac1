// From a Plan, which Assay runs once on fresh buffers, to a Program, which runs again and again on the caller's.
import { featureOf, needsOf } from '../gpu/limits.ts';
import { moverFor } from '../plan/mover.ts';
import { elementBytes, usesOf, type Plan, type PlanTensor } from '../plan/plan.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { denseLayout, extentOf } from '../tensor/layout.ts';
import type { Shader } from '../wgsl/lower.ts';
import { roundUp } from '../wgsl/sema/types.ts';
import { USAGE, type Launch, type Program } from './embedded/runner.ts';
import { fold } from './fold.ts';
import { startingWord, wordsFrom, type BoundOperand } from './operands.ts';

/** A shader of the Program. `label` is null for one of Assay's own, which copies or zeroes. */
export interface ProgramShader {
  shader: Shader;
  label: string | null;
}

/** One of the Program's buffers, and the bytes before its elements. */
interface End {
  buffer: number;
  bytes: number;
  head: number;
}

function limitsOf(sources: ProgramShader[], launches: Launch[], buffers: Program['buffers']): Record<string, number> {
  const limits: Record<string, number> = {};
  const need = (name: string, amount: number): void => {
    if (amount > (limits[name] ?? 0)) limits[name] = amount;
  };
  for (const { shader } of sources) {
    for (const [amount, name] of needsOf(shader)) need(name, amount);
    for (const { group } of shader.bindings) need('maxBindGroups', group + 1);
  }
  for (const { workgroups, bind } of launches) {
    need('maxComputeWorkgroupsPerDimension', Math.max(...(workgroups as number[])));
    for (const one of bind) if ('bytes' in one) need('maxStorageBufferBindingSize', one.bytes);
  }
  need('maxBufferSize', limits.maxStorageBufferBindingSize ?? 0);
  for (const one of buffers) if ('bytes' in one) need('maxBufferSize', one.bytes);
  return limits;
}

function shaderOf({ shader: { entryPoint, bindings, wgsl } }: ProgramShader): Program['shaders'][number] {
  const slots = bindings.map((one) => {
    const type = one.kind === 'uniform' ? 'uniform' : one.writable ? 'storage' : 'read-only-storage';
    return { group: one.group, binding: one.binding, type } as const;
  });
  return { entryPoint, bindings: slots, code: wgsl };
}

/** Adds to the usage of each port's operand what the Program needs of it. */
export function programOf(
  plan: Plan,
  ports: BoundOperand[],
  label: string,
): { program: Program; sources: ProgramShader[] } {
  const buffers: Program['buffers'] = ports.map(({ name }) => ({ operand: name }));
  const resets: Program['resets'] = [];
  const sources: ProgramShader[] = [];
  const shaders = new Map<string, number>();
  const placed = new Map<number, number>();

  function shaderIndex(source: ProgramShader): number {
    const { wgsl } = source.shader;
    if (!shaders.has(wgsl)) shaders.set(wgsl, sources.push(source) - 1);
    return shaders.get(wgsl)!;
  }

  /** Gives a Plan's buffer its place, and has each execution find it as the first did. */
  function place(index: number): number {
    if (placed.has(index)) return placed.get(index)!;
    const { bytes, head, tensor } = plan.buffers[index]!;
    const { start, copyOf, output } = tensor!;
    const fill = start === 'junk' ? startingWord(plan, tensor!, 'junk') : 0;
    const fresh = { bytes, ...(head.length > 0 && { words: wordsFrom(head, fill) }), ...(fill !== 0 && { fill }) };
    const port = ports.findIndex(({ direct }) => direct === index);
    const buffer = port < 0 ? buffers.push(fresh) - 1 : port;
    placed.set(index, buffer);
    const { written, read } = usesOf(plan, index);
    const restored = !written ? 0 : start === 'junk' ? bytes : roundUp(head.length, 4);
    if (restored > 0)
      resets.push({ buffer, offset: 0, bytes: restored, from: buffers.push({ ...fresh, bytes: restored }) - 1 });
    const zeroed = start === 'zero' && copyOf === null && (port >= 0 || (written && (read || output !== null)));
    // Whole vectors reach past the elements, where a kernel may count on zeros.
    const padding = written && read && !tensor!.kept ? roundUp(head.length + elementBytes(tensor!), 4) : bytes;
    const offset = Math.max(restored, zeroed ? 0 : padding);
    if (offset < bytes) resets.push({ buffer, offset, bytes: bytes - offset });
    if (offset < bytes && port >= 0) ports[port]!.operand.usage |= USAGE.COPY_DST;
    return buffer;
  }

  function copy(tensor: PlanTensor, from: End, to: End): Launch {
    const layout = denseLayout([extentOf(tensor.layout)]);
    const move = { layout, elementBytes: DTYPES[tensor.dtype].bytes, heads: { from: from.head, to: to.head } };
    const { shader, workgroups } = moverFor(move, plan.span);
    const bind = shader.bindings
      .map(({ name }) => (name === 'source' ? from : to))
      .map(({ buffer, bytes }) => ({ buffer, bytes }));
    return { shader: shaderIndex({ shader, label: null }), workgroups, bind };
  }

  const own = plan.dispatches.map(({ shader, workgroups, bound }): Launch => {
    const bind = bound.map(({ buffer, bytes }) => {
      const { tensor, head } = plan.buffers[buffer]!;
      return tensor ? { buffer: place(buffer), bytes } : { words: wordsFrom(head) };
    });
    return {
      shader: shaderIndex({ shader: plan.shaders[shader]!, label: plan.origins[shader]!.label }),
      workgroups,
      bind,
    };
  });
  const [before, after]: [Launch[], Launch[]] = [[], []];
  const inner = (index: number): End => {
    const { bytes, head } = plan.buffers[index]!;
    return { buffer: place(index), bytes, head: head.length };
  };
  ports.forEach(({ operand, tensor, first, last, direct }, buffer) => {
    if (direct !== null) place(direct);
    if (elementBytes(tensor) === 0) return;
    const outer = { buffer, bytes: operand.bytes, head: 0 };
    if (first !== null && first !== direct) before.push(copy(tensor, outer, inner(first)));
    if (last !== null && last !== direct) after.push(copy(tensor, inner(last), outer));
  });

  const launches = [...before, ...own, ...after];
  const program: Program = {
    label,
    features: [...new Set(sources.flatMap(({ shader }) => shader.enables.flatMap(featureOf)))] as GPUFeatureName[],
    limits: limitsOf(sources, launches, buffers),
    operands: Object.fromEntries(ports.map(({ name, operand }) => [name, operand])),
    shaders: sources.map(shaderOf),
    buffers,
    resets,
    steps: fold(launches),
  };
  return { program, sources };
}
