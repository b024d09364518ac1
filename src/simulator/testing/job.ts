// One dispatch of plain WGSL, with no contract: on Dawn as it is written, and on the simulator.
import { startOf } from '../../base/diagnostic.ts';
import { DEFAULT_CLAMP } from '../../base/layout.ts';
import { unwrap } from '../../base/outcome.ts';
import type { Contents } from '../../gpu/bound-plan.ts';
import { DEFAULT_LOOP_LIMIT } from '../../plan/limits.ts';
import type { Plan, PlanBuffer } from '../../plan/plan.ts';
import type { Binding } from '../../wgsl/bindings.ts';
import type { Shader } from '../../wgsl/lower.ts';
import { findEntry } from '../../wgsl/passes/entry.ts';
import { workgroupBytesOf } from '../../wgsl/sema/effects.ts';
import { isWritable, slotOf, spaceOf, variablesIn, type Slot } from '../../wgsl/sema/resources.ts';
import { reachable } from '../../wgsl/sema/scope.ts';
import { Semantics } from '../../wgsl/sema/semantics.ts';
import { sizeOf, strideOf, type Type } from '../../wgsl/sema/types.ts';
import { parse } from '../../wgsl/syntax/parser.ts';
import { print } from '../../wgsl/syntax/printer.ts';
import { attributeOf } from '../../wgsl/syntax/tree.ts';
import { operandArrayOf } from '../compile/values.ts';
import { simulate, type SimulateOptions } from '../simulate.ts';

export interface Job {
  code: string;
  entryPoint?: string;
  workgroups: [number, number, number];
  /** Those that the entry point does not use are left out. */
  buffers: (Slot & { bytes: Uint8Array })[];
}

export interface JobShader extends Shader {
  /** Of each binding as a whole. */
  types: Type[];
}

const AT = startOf('job.wgsl');

/** Buffers for the bindings 0, 1, … of group 0. */
export function inOrder(...arrays: ArrayBufferView[]): Job['buffers'] {
  return arrays.map(({ buffer, byteOffset, byteLength }, binding) => ({
    group: 0,
    binding,
    bytes: new Uint8Array(buffer, byteOffset, byteLength),
  }));
}

/** Lowering would ask a contract for the values of uniforms, which a job has as bytes. */
export function shaderOf({ code, entryPoint }: Job): JobShader {
  const module = unwrap(parse(code, AT.file));
  const entry = findEntry(module, entryPoint ?? null, AT);
  const semantics = new Semantics(module);
  const used = reachable(module, [entry]);
  const variables = variablesIn(used, 'storage', 'uniform');
  const bindings = variables.map((variable, buffer): Binding => {
    const { name, span } = variable;
    const type = semantics.type(variable);
    const { type: elements, offset } = operandArrayOf(type) ?? { type, offset: 0 };
    const common = { ...slotOf(variable, semantics)!, name, span, head: { members: [], size: offset } };
    if (spaceOf(variable) === 'uniform') return { ...common, kind: 'uniform' };
    const access = { writable: isWritable(variable), read: true, store: null };
    const stride = elements.kind === 'array' ? strideOf(elements) : 4;
    return { ...common, ...access, kind: 'storage', buffer, stride, leastBytes: sizeOf(type), elements };
  });
  const { args } = attributeOf(entry, 'workgroup_size')!;
  const { text, map } = print(module);
  return {
    wgsl: text,
    map,
    hints: [],
    requests: [],
    functionRequests: [],
    entryPoint: entry.name,
    span: entry.span,
    workgroupSize: [0, 1, 2].map((axis) => (args[axis] ? semantics.integer(args[axis])! : 1)),
    workgroupBytes: workgroupBytesOf(used, semantics),
    bindings,
    enables: module.directives.flatMap(({ keyword, words }) => (keyword === 'enable' ? words : [])),
    types: variables.map((variable) => semantics.type(variable)),
    extensions: [],
    nanTests: [],
    inlinedSize: 1,
    loops: true,
  };
}

/** What each of the shader's bindings starts with. */
export function startOfJob({ buffers }: Job, { bindings }: Shader): Uint8Array[] {
  return bindings.map((slot) => buffers.find((one) => one.group === slot.group && one.binding === slot.binding)!.bytes);
}

function bufferOf({ kind, name, span }: Binding, start: Uint8Array): PlanBuffer {
  if (kind === 'uniform') return { usage: kind, bytes: start.length, head: start, tensor: null, span };
  const shape = [start.length / 4];
  const layout = { shape, strides: [1], offset: 0, clamp: DEFAULT_CLAMP };
  const roles = { start: 'input', input: name, copyOf: null, kept: false, output: name } as const;
  const tensor = { name, dtype: 'U32', shape, layout, ...roles } as const;
  return { usage: kind, bytes: start.length, head: new Uint8Array(), tensor, span };
}

/** The job as a Plan of one dispatch, and what its buffers start with. */
export function planOfJob(job: Job, shader: Shader): { plan: Plan; contents: Contents } {
  const starts = startOfJob(job, shader);
  const bound = starts.map(({ length }, buffer) => ({ buffer, bytes: length }));
  const plan: Plan = {
    config: {},
    buffers: shader.bindings.map((binding, i) => bufferOf(binding, starts[i]!)),
    shaders: [shader],
    origins: [{ label: AT.file, loopLimit: DEFAULT_LOOP_LIMIT }],
    dispatches: [{ shader: 0, workgroups: job.workgroups, bound, part: 0, span: AT }],
    parts: [{ label: AT.file, runs: 1, contiguize: false }],
    loopLimit: DEFAULT_LOOP_LIMIT,
    span: AT,
  };
  return { plan, contents: plan.buffers.map(({ tensor }, i) => tensor && starts[i]!) };
}

/** What each of the shader's bindings holds afterwards. */
export async function onSimulator(
  job: Job,
  shader: Shader,
  options: Partial<SimulateOptions> = {},
): Promise<Uint8Array[]> {
  const starts = startOfJob(job, shader);
  const { plan, contents } = planOfJob(job, shader);
  const after = await simulate(plan, contents, { budget: { left: 2 ** 34 }, ...options });
  return after.map((bytes, i) => bytes ?? starts[i]!);
}
