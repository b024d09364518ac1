// Which of a module's Programs serves a device and a set of values.
import { compute, type Formula } from './formula.ts';
import type { Condition, ProgramBuffer, Step } from './program.ts';

/** A buffer that the caller brings, at the exported case's values. Strides and offset count elements. */
export interface Operand {
  /** An `in-place` buffer holds an input before, and an output after. A `consumed` input is left undefined. */
  role: 'input' | 'output' | 'in-place' | 'consumed';
  dtype: 'F32' | 'F16' | 'I32' | 'U32';
  shape: number[];
  strides: number[];
  offset: number;
  /** The least size of the buffer. */
  bytes: number;
  /** The `GPUBufferUsage` flags that it needs. */
  usage: number;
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
  limits: Record<string, number>;
  /** The dims and params of the case that it was made for. */
  values: Record<string, number>;
  /** Those that can have no other value, and why. */
  fixed: Record<string, string>;
  conditions: Condition[];
  ports: Record<Name, Port>;
  shaders: {
    entryPoint: string;
    bindings: { group: number; binding: number; type: GPUBufferBindingType }[];
    code: string;
  }[];
  buffers: ProgramBuffer[];
  steps: Step[];
}

/** Dims and params by name. */
export type Values = Readonly<Record<string, number | boolean | undefined>>;

export function refuse({ label }: Program, message: string): never {
  throw new Error(`${label}: ${message}`);
}

/** What the device, or the adapter, lacks for the Program. */
export function lackFor(program: Program, { features, limits }: GPUDevice | GPUAdapter): string | undefined {
  const advice = 'Pass `requiredFeatures` and `requiredLimits` to `requestDevice`, on an adapter that has them.';
  const feature = program.features.find((name) => !features.has(name));
  if (feature) return `it needs the feature "${feature}". ${advice}`;
  for (const [name, needed] of Object.entries(program.limits)) {
    const most = limits[name as keyof GPUSupportedLimits] as number;
    if (needed > most) return `it needs ${name} of ${needed}, and has ${most}. ${advice}`;
  }
  return undefined;
}

/** Those that are left out are the Program's own. */
export function valuesFor(program: Program, given: Values): Map<string, number> {
  const values = new Map(Object.entries(program.values));
  for (const [name, value] of Object.entries(given)) {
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

function objectionTo(program: Program, values: Map<string, number>): string | undefined {
  for (const [name, why] of Object.entries(program.fixed)) {
    const [own, given] = [program.values[name]!, values.get(name)!];
    if (own !== given && !Object.is(own, given)) return `"${name}" is ${given}, and can only be ${own}: ${why}.`;
  }
  const broken = program.conditions.find(([holds]) => !compute(holds, values));
  return broken && `it cannot serve ${valuesText(program, values)}, since it needs ${broken[1]}.`;
}

/** Those that serve the values, the one that was made for the nearest size first. It throws if there is none. */
export function programsFor<P extends Program>(programs: P[], values: Map<string, number>): P[] {
  const distance = (program: P): number =>
    Object.entries(program.values).reduce(
      (sum, [name, own]) => sum + (Math.abs(Math.log1p(Math.abs(own)) - Math.log1p(Math.abs(values.get(name)!))) || 0),
      0,
    );
  const nearest = programs.length > 1 ? [...programs].sort((a, b) => distance(a) - distance(b)) : programs;
  const serving = nearest.filter((program) => !objectionTo(program, values));
  return serving.length > 0 ? serving : refuse(nearest[0]!, objectionTo(nearest[0]!, values)!);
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
