import { LRUCache } from 'lru-cache';
import type { Diagnostic } from '../base/diagnostic.ts';
import { need, refuse, refuseAll, type Outcome } from '../base/outcome.ts';
import { readText, type FileRef, type Project } from '../base/project.ts';
import { evaluate } from '../contract/expr.ts';
import type { EntryStep, Variant } from '../contract/kernel.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { elementCount } from '../tensor/shape.ts';
import type { Binding } from '../wgsl/bindings.ts';
import { lower, type Shader } from '../wgsl/lower.ts';
import { roundUp } from '../wgsl/meaning/types.ts';
import type { Module } from '../wgsl/syntax/ast.ts';
import { parse } from '../wgsl/syntax/parser.ts';
import { chooseConfig } from './config.ts';
import { offerFor } from './offer.ts';
import type { Config, Dispatch, Plan, PlanBuffer, PlanTensor } from './plan.ts';
import { snapped } from './shapes.ts';
import { scopeWith, type Workload } from './workload.ts';

/** Rounds of all its loops together that a thread may run, unless the contract has a `loop_limit`. */
export const DEFAULT_LOOP_LIMIT = 500_000;

const trees = new LRUCache<string, Outcome<Module>>({ maxSize: 2 ** 23, sizeCalculation: (_, key) => key.length });

function treeOf(project: Project, file: FileRef): Module {
  const text = readText(project, file, 'binding');
  const key = `${file.path}\0${text}`;
  const tree = trees.get(key) ?? parse(text, file.path);
  trees.set(key, tree);
  return need(tree);
}

export const elementBytes = ({ dtype, shape }: PlanTensor): number => elementCount(shape) * DTYPES[dtype].bytes;

/** Inputs, then the outputs that are not in place of one. */
export function operandBuffers({ kernel, key, inputs, outputs }: Workload): PlanBuffer[] {
  const hosts = kernel.outputs.map(({ start }) => (start.kind === 'input' ? start.input : null));
  const ofInputs = inputs.map(({ name, dtype, shape, span }) => {
    const output = outputs[hosts.indexOf(name)];
    const start = name === key.absent ? ('junk' as const) : ('input' as const);
    return { span, tensor: { dtype, shape: output?.shape ?? shape, start, input: name, output: output?.name ?? null } };
  });
  const ofOutputs = outputs.flatMap(({ name, dtype, shape, span }, i) => {
    const start = kernel.outputs[i]!.start.kind;
    return start === 'input' ? [] : { span, tensor: { dtype, shape, start, input: null, output: name } };
  });
  return [...ofInputs, ...ofOutputs].map(({ span, tensor }) => {
    return { usage: 'storage', bytes: roundUp(elementBytes(tensor), 4), head: new Uint8Array(), tensor, span };
  });
}

/** Makes room in `buffers` for what a variable needs. `headed` holds the buffers whose head is settled. */
function bind(binding: Binding, buffers: PlanBuffer[], headed: Set<PlanBuffer>): Dispatch['bound'][number] {
  const { name, span } = binding;
  if (binding.kind === 'uniform') {
    const bytes = binding.bytes.length;
    return { buffer: buffers.push({ usage: 'uniform', bytes, head: binding.bytes, tensor: null, span }) - 1, bytes };
  }
  const buffer = buffers[binding.buffer]!;
  if (headed.has(buffer) && String(buffer.head) !== String(binding.head)) {
    refuse('binding', `\`${name}\` shares its operand with a variable that has other members before the array.`, span);
  }
  const needed = binding.head.length + roundUp(elementBytes(buffer.tensor!), binding.stride);
  const bytes = roundUp(Math.max(needed, binding.leastBytes), 4);
  headed.add(Object.assign(buffer, { head: binding.head, bytes: Math.max(buffer.bytes, bytes) }));
  return { buffer: binding.buffer, bytes };
}

function workgroupsOf(
  { launch }: EntryStep,
  shader: Shader,
  workload: Workload,
  config: Config,
): Dispatch['workgroups'] {
  const scope = scopeWith(workload, config);
  const counts = launch?.counts.map((expr) => {
    const count = Math.ceil(snapped(evaluate(expr, scope)));
    return count >= 0 ? count : refuse('binding', `\`${expr.text}\` is ${count} here, so it is no count.`, expr.span);
  }) ?? [elementCount(workload.outputs[0]!.shape)];
  const per = launch?.unit === 'workgroups' ? null : shader.workgroupSize;
  const along = (axis: number): number => Math.ceil((counts[axis] ?? 1) / (per?.[axis] ?? 1));
  return [along(0), along(1), along(2)];
}

export interface Planned {
  plan: Plan;
  warnings: Diagnostic[];
}

/** Refuses, or skips, a variant that cannot run on this workload. Needs no GPU, and makes no data. */
export function planVariant(project: Project, workload: Workload, variant: Variant, set?: Config): Planned {
  if (variant.problems.length > 0) refuseAll(variant.problems);
  const config = chooseConfig(variant, workload, set);
  const buffers = operandBuffers(workload);
  const tensors = buffers.map((buffer) => buffer.tensor!);
  const loopLimit = workload.kernel.loopLimit?.rounds ?? DEFAULT_LOOP_LIMIT;
  const plan: Plan = { config, buffers, shaders: [], dispatches: [], loopLimit };
  const headed = new Set<PlanBuffer>();
  const warnings = variant.steps.flatMap((step) => {
    const offer = offerFor(step, variant, config, workload, tensors);
    const { shader, warnings } = need(lower(treeOf(project, step.file), step.entry, offer, step.file.span));
    const workgroups = workgroupsOf(step, shader, workload, config);
    const index = plan.shaders.push(shader) - 1;
    if (!workgroups.includes(0)) {
      const bound = shader.bindings.map((binding) => bind(binding, buffers, headed));
      plan.dispatches.push({ shader: index, workgroups, bound, span: step.launch?.span ?? variant.span });
    }
    return warnings;
  });
  return { plan, warnings };
}
