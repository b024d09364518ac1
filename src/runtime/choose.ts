// Which of a module's Programs serves a device and a set of values.
import type { Entry } from './encode.ts';
import { compute, type Formula } from './formula.ts';
import type { Condition, ProgramBuffer, Step } from './program.ts';
import { descriptorOf, type TextureDescriptor } from './textures.ts';

/** A buffer or a texture that the caller brings, at the exported case's values. Strides and offset count elements. */
export interface Operand {
  /** An `in-place` buffer holds an input before, and an output after. A `consumed` input is left undefined. */
  role: 'input' | 'output' | 'in-place' | 'consumed';
  /** BF16, I8 and U8 lie packed, low end first. */
  dtype: 'F32' | 'F16' | 'BF16' | 'I32' | 'U32' | 'I8' | 'U8';
  /** Its elements are this struct of the WGSL. Its dtype, shape, strides and offset then count their words. */
  struct?: string;
  shape: number[];
  strides: number[];
  offset: number;
  /** The least size of the buffer. */
  bytes: number;
  /** The `GPUBufferUsage` flags that it needs, or for a texture the `GPUTextureUsage` flags. */
  usage: number;
  /** It is a texture, and `device.createTexture` makes one that fits from this. */
  texture?: TextureDescriptor;
  /** It is bound for writing, so its bytes can serve no other operand. */
  writable: boolean;
}

/** Which of a Program's buffers an operand is. */
export interface Port {
  buffer: number;
  bytes: Formula;
  writable: boolean;
  /** Where swaps move it: it is also the buffer that starts, or that ends up, with this number. */
  starts?: number;
  ends?: number;
}

export interface Program<Name extends string = string> {
  label: string;
  features: GPUFeatureName[];
  /** It is right only for these. */
  subgroupSizes?: number[];
  limits: Record<string, number>;
  /** The dims and params of the case that it was made for. */
  values: Record<string, number>;
  /** The other values at which it was the best. */
  alsoBestAt?: Record<string, number>[];
  /** Those that can have no other value, and why. */
  fixed: Record<string, string>;
  conditions: Condition[];
  ports: Record<Name, Port>;
  shaders: { entryPoint: string; entries: Entry[]; code: string }[];
  buffers: ProgramBuffer[];
  steps: Step[];
}

/** Dims and params by name. */
export type Values = Readonly<Record<string, number | boolean | undefined>>;

export function refuse({ label }: Program, message: string): never {
  throw new Error(`${label}: ${message}`);
}

/** What the device, or the adapter, lacks for the Program. */
export function lackFor(program: Program, gpu: GPUDevice | GPUAdapter): string | undefined {
  const { features, limits } = gpu;
  const advice = 'Pass `requiredFeatures` and `requiredLimits` to `requestDevice`, on an adapter that has them.';
  const feature = program.features.find((name) => !features.has(name));
  if (feature) return `it needs the feature "${feature}". ${advice}`;
  for (const [name, needed] of Object.entries(program.limits)) {
    const most = limits[name as keyof GPUSupportedLimits] as number;
    if (needed > most) return `it needs ${name} of ${needed}, and has ${most}. ${advice}`;
  }
  if (!program.subgroupSizes) return undefined;
  const { subgroupMinSize = 4, subgroupMaxSize = 128 } = ('info' in gpu ? gpu.info : gpu.adapterInfo) ?? {};
  for (let size = Math.max(1, subgroupMinSize); size <= subgroupMaxSize; size *= 2) {
    if (!program.subgroupSizes.includes(size))
      return `it needs subgroups of ${program.subgroupSizes.join(' or ')} threads, and this adapter may use ${size}.`;
  }
  return undefined;
}

/** Those that are left out are the Program's own. */
export function valuesFor(program: Program, given: Values): Map<string, number> {
  const values = new Map<string, number>();
  for (const name in program.values) values.set(name, program.values[name]!);
  for (const name in given) {
    const value = given[name];
    if (!values.has(name)) refuse(program, `it has no value "${name}". It has: ${[...values.keys()].join(', ')}.`);
    if (typeof value === 'number' || typeof value === 'boolean') values.set(name, Number(value));
    else if (value !== undefined) refuse(program, `"${name}" must be a number, and is of type ${typeof value}.`);
  }
  return values;
}

export function valuesText({ fixed }: Program, values: Map<string, number>): string {
  const free = [...values].filter(([name]) => !Object.keys(fixed).includes(name));
  return free.map(([name, value]) => `${name} = ${value}`).join(', ');
}

/** The name of a fixed value that differs, or else a condition that is broken. */
function objectionTo(program: Program, values: Map<string, number>): string | Condition | undefined {
  for (const name in program.fixed) {
    const own = program.values[name];
    if (own !== values.get(name) && !Object.is(own, values.get(name))) return name;
  }
  return program.conditions.find((condition) => !compute(condition[0], values));
}

/** In ratios, so that 100 is as far from 10 as from 1,000. */
function distanceTo({ values: own, alsoBestAt = [] }: Program, values: Map<string, number>): number {
  let least = Infinity;
  for (const best of [own, ...alsoBestAt]) {
    let sum = 0;
    for (const name in best)
      sum += Math.abs(Math.log((1 + Math.abs(best[name]!)) / (1 + Math.abs(values.get(name)!)))) || 0;
    least = Math.min(least, sum);
  }
  return least;
}

/** Those that serve the values: first the one that was best at the nearest size. It throws if there is none. */
export function programsFor<P extends Program>(programs: P[], values: Map<string, number>): P[] {
  // Of two for one size, the one with more features is the winner, and the other its fallback.
  const order = (a: P, b: P): number =>
    distanceTo(a, values) - distanceTo(b, values) || b.features.length - a.features.length;
  const serving = programs.filter((program) => objectionTo(program, values) === undefined);
  if (serving.length > 0) return serving.length > 1 ? serving.sort(order) : serving;
  const nearest = [...programs].sort(order)[0]!;
  const objection = objectionTo(nearest, values)!;
  if (typeof objection !== 'string')
    refuse(nearest, `it cannot serve ${valuesText(nearest, values)}, since it needs ${objection[1]}.`);
  const given = values.get(objection)!;
  const all = [...new Set(programs.map((program) => program.values[objection]!))];
  const only = all.includes(given) ? `${nearest.values[objection]} beside these other values` : all.join(' or ');
  return refuse(nearest, `"${objection}" is ${given}, and can only be ${only}: ${nearest.fixed[objection]}.`);
}

/** The least size of each operand, whichever Program a device comes to use. */
export function bytesFor<Name extends string>(programs: Program<Name>[], given: Values = {}): Record<Name, number> {
  const values = valuesFor(programs[0]!, given);
  const serving = programsFor(programs, values);
  const most = (name: Name): number => Math.max(...serving.map(({ ports }) => compute(ports[name].bytes, values)));
  return Object.fromEntries(Object.keys(programs[0]!.ports).map((name) => [name, most(name as Name)])) as Record<
    Name,
    number
  >;
}

/** A descriptor for each operand that is a texture, with the usage that any Program may need. */
export function texturesFor<Name extends string>(
  programs: Program<Name>[],
  given: Values = {},
): Partial<Record<Name, TextureDescriptor>> {
  const values = valuesFor(programs[0]!, given);
  // With no prototype, since an operand may be called `constructor`.
  const descriptors = Object.create(null) as Partial<Record<Name, TextureDescriptor>>;
  for (const { ports, buffers } of programsFor(programs, values)) {
    for (const name in ports) {
      const { texture } = buffers[ports[name].buffer]!;
      if (texture) (descriptors[name] ??= descriptorOf(texture, values)).usage |= texture.usage;
    }
  }
  return descriptors;
}
