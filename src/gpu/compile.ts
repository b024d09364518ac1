// From a Plan's shaders to pipelines, plain and guarded, with the compiler's messages on the user's lines.
import { isError, type Diagnostic } from '../base/diagnostic.ts';
import { captureAsync, fail, failWith, unwrap } from '../base/outcome.ts';
import type { Plan } from '../plan/plan.ts';
import type { Entry, Pipeline } from '../runtime/encode.ts';
import { layoutOf } from '../wgsl/bindings.ts';
import { guard, type Guarded, type GuardOptions } from '../wgsl/guard/guard.ts';
import type { Shader } from '../wgsl/lower.ts';
import type { Slot } from '../wgsl/sema/resources.ts';
import type { Device } from './device.ts';
import { diagnose, reasonOf } from './messages.ts';
import { awaited, build, compiled } from './pipelines.ts';

type Medium = GuardOptions['medium'];

export interface Program extends Pipeline {
  guard: (Pick<Guarded, 'slot' | 'sites' | 'addsBarriers' | 'polls'> & { medium: Medium }) | null;
}

/** A program for each shader that is dispatched, by its index in the Plan. */
export type Programs = Map<number, Program>;

function guardEntry(slot: Slot, medium: Medium): Entry {
  if (medium === 'buffer') return { ...slot, buffer: { type: 'storage' } };
  return { ...slot, storageTexture: { format: 'r32sint', access: 'read-write' } };
}

/** A texture stands in where no storage buffer binding is left. */
function mediumBeside(entries: Entry[], { gpu }: Device): Medium {
  const taken = entries.filter(({ buffer }) => buffer && buffer.type !== 'uniform').length;
  return taken < gpu.limits.maxStorageBuffersPerShaderStage ? 'buffer' : 'texture';
}

export function entriesOf(shader: Shader): Entry[] {
  return shader.bindings.map((binding) => ({ group: binding.group, binding: binding.binding, ...layoutOf(binding) }));
}

async function compilePlain(
  device: Device,
  shader: Shader,
  warnings: Diagnostic[],
  signal?: AbortSignal,
): Promise<Program> {
  const building = build(device, shader.wgsl, shader.entryPoint, entriesOf(shader));
  const found = diagnose(await compiled(device, shader.wgsl).messages, shader);
  if (found.some(isError)) failWith(found);
  warnings.push(...found);
  const built = await awaited(building, signal);
  if (built instanceof Error) fail('compile', reasonOf(built), shader.span);
  if (!shader.workgroupSize) {
    fail('binding', 'Assay cannot work out this `@workgroup_size`. Write it with simpler constants.', shader.span);
  }
  return { ...built, guard: null };
}

type GuardKind = Pick<GuardOptions, 'limit' | 'quiet' | 'onlyPolls'>;

function guardOptions(device: Device, shader: Shader, kind: GuardKind): GuardOptions {
  const roomForFlag = shader.workgroupBytes + 16 <= device.gpu.limits.maxComputeWorkgroupStorageSize;
  return { ...kind, medium: mediumBeside(entriesOf(shader), device), roomForFlag };
}

async function compileGuarded(device: Device, shader: Shader, kind: GuardKind, signal?: AbortSignal): Promise<Program> {
  const options = guardOptions(device, shader, kind);
  const { medium } = options;
  const { wgsl, entryPoint, ...facts } = guard(shader, options);
  const entries = [...entriesOf(shader), ...(kind.onlyPolls ? [] : [guardEntry(facts.slot, medium)])];
  const built = await awaited(build(device, wgsl, entryPoint, entries), signal);
  if (built instanceof Error)
    fail('loop-limit', `Assay cannot guard this kernel's loops: ${reasonOf(built)}`, shader.span);
  return { ...built, guard: kind.onlyPolls ? null : { ...facts, medium } };
}

/** The builds that are timed. They must not be dispatched before the guarded ones have ended on the same data. */
export async function compile(
  device: Device,
  plan: Plan,
  signal?: AbortSignal,
): Promise<{ programs: Programs; warnings: Diagnostic[] }> {
  const programs: Programs = new Map();
  const warnings: Diagnostic[] = [];
  for (const { shader: index } of plan.dispatches) {
    if (programs.has(index)) continue;
    const shader = plan.shaders[index]!;
    const plain = await compilePlain(device, shader, warnings, signal);
    const limit = plan.origins[index]!.loopLimit;
    const polls = shader.loops && guard(shader, guardOptions(device, shader, { limit, quiet: false })).polls;
    programs.set(
      index,
      polls ? await compileGuarded(device, shader, { limit, quiet: true, onlyPolls: true }, signal) : plain,
    );
  }
  return { programs, warnings };
}

/** `plain`, with each program that loops replaced by its guarded build, under its own kernel's `loop_limit`. */
export async function withGuards(
  device: Device,
  plan: Plan,
  plain: Programs,
  quiet: boolean,
  signal?: AbortSignal,
): Promise<Programs> {
  const programs = new Map(plain);
  for (const index of plain.keys()) {
    const shader = plan.shaders[index]!;
    const limit = plan.origins[index]!.loopLimit;
    if (shader.loops) programs.set(index, await compileGuarded(device, shader, { limit, quiet }, signal));
  }
  return programs;
}

/** For each shader, only the build that is safe to run on any data: guarded if it loops. */
export async function compileSafe(device: Device, plan: Plan, signal?: AbortSignal): Promise<Programs> {
  const programs: Programs = new Map();
  for (const index of new Set(plan.dispatches.map(({ shader }) => shader))) {
    const shader = plan.shaders[index]!;
    const kind = { limit: plan.origins[index]!.loopLimit, quiet: false };
    const guarded = shader.loops ? await captureAsync(() => compileGuarded(device, shader, kind, signal)) : null;
    // The guard takes its shader to be valid, and blames a loop if it is not. The plain build has the real error.
    const plain = guarded?.ok ? null : await compilePlain(device, shader, [], signal);
    programs.set(index, guarded ? unwrap(guarded) : plain!);
  }
  return programs;
}
