// A Program is all that a kernel does on the GPU, for any values. An instance is that for one set of them.
import { compute, type Formula } from './formula.ts';
import type { ProgramTexture, Sampling } from './textures.ts';

/** The `size` bytes of a uniform, or of the members before a buffer's elements: `words`, with `fields` written over them. */
export interface Words {
  size: number;
  words: number[];
  fields: [name: string, offset: number, type: 'u32' | 'i32' | 'f32' | 'f16', value: Formula][];
}

export interface Launch {
  shader: number;
  workgroups: Formula[];
  /** The buffer whose first three elements count the workgroups. `workgroups` is then one. */
  indirect?: number;
  /** For each of the shader's bindings: one of the Program's buffers or textures, a uniform, or a sampler. */
  bind: ({ buffer: number; bytes: Formula } | Words | Sampling)[];
  /** It only copies one buffer to another, so it is left out where they turn out to be the same. */
  copies?: true;
  /** It only zeroes this buffer, before anything else uses it. Outside a pass, `clearBuffer` can. */
  clears?: number;
}

/** In its steps, the name `counter` has the number of the iteration. */
export interface Repeat {
  repeat: Formula;
  counter: string;
  steps: Step[];
}

/** After a swap, each of the two numbers means the buffer that the other did. */
export type Step = Launch | Repeat | { swap: [number, number] };

/** It starts with its `head`, and has `fill` in every other word. */
export interface ProgramBuffer {
  bytes: Formula;
  head?: Words;
  fill?: number;
  /** Some launch may take its counts of workgroups from it. */
  indirect?: true;
  /** It is a texture, and starts as zeros. */
  texture?: ProgramTexture;
}

/** What the values must meet, and the same in words. */
export type Condition = [holds: Formula, text: string];

/** A Launch, for one set of values. */
export interface Call {
  launch: Launch;
  workgroups: number[];
  indirect: number | undefined;
  bind: ({ buffer: number; bytes: number } | Uint8Array<ArrayBuffer> | Sampling)[];
}

export interface Instance {
  calls: Call[];
  /** The buffer that a number means after all the swaps. */
  finally(buffer: number): number;
  /** How often the steps of each repeat ran. */
  iterations: Map<Repeat, number>;
}

export const MOST = { iterations: 2 ** 16, dispatches: 2 ** 15 };

/** The bits of the nearest f16. */
export function halfBits(value: number): number {
  const size = Math.abs(value);
  const exponent = Math.min(Math.max(Math.floor(Math.log2(size)), -14), 16);
  const steps = size * 2 ** (10 - exponent);
  const nearest = steps % 1 === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps);
  const bits = Number.isNaN(size) ? 0x7e00 : Math.min(1024 * (exponent + 14) + nearest, 0x7c00);
  return value < 0 || Object.is(value, -0) ? bits | 0x8000 : bits;
}

const FLOAT = new DataView(new ArrayBuffer(4));

function bitsOf([name, , type]: Words['fields'][number], value: number): number {
  if (type === 'f16') return halfBits(value);
  if (type === 'f32') return (FLOAT.setFloat32(0, value), FLOAT.getUint32(0));
  if (value === (type === 'u32' ? value >>> 0 : value | 0)) return value;
  throw new RangeError(`"${name}" is of type ${type}, which cannot hold ${value}.`);
}

export function wordBytes(
  { size, words, fields }: Words,
  values: ReadonlyMap<string, number>,
): Uint8Array<ArrayBuffer> {
  // A small array is much cheaper to make as long as nothing asks for its `buffer`.
  const bytes = new Uint8Array(size);
  for (let i = 0; i < size; i++) bytes[i] = words[i >> 2]! >> (8 * (i & 3));
  for (const field of fields) {
    const bits = bitsOf(field, compute(field[3], values));
    for (let i = field[2] === 'f16' ? 1 : 3; i >= 0; i--) bytes[field[1] + i] = bits >> (8 * i);
  }
  return bytes;
}

/** Throws a RangeError for values that it cannot serve. A launch of no workgroups is left out. */
export function instantiate(steps: Step[], given: ReadonlyMap<string, number>): Instance {
  let counted: Map<string, number> | undefined;
  let values = given;
  const swapped: number[] = [];
  const current = (buffer: number): number => swapped[buffer] ?? buffer;
  const instance: Instance = { calls: [], finally: current, iterations: new Map() };
  let iterations = 0;

  function count(formula: Formula): number {
    const value = compute(formula, values);
    if (!Number.isSafeInteger(value)) throw new RangeError(`a launch or a repeat comes to ${value}.`);
    return value;
  }

  function run(step: Step): void {
    if ('swap' in step) {
      const [one, other] = step.swap.map(current);
      swapped[step.swap[0]] = other!;
      swapped[step.swap[1]] = one!;
    } else if ('repeat' in step) {
      const times = count(step.repeat);
      if ((iterations += times) > MOST.iterations)
        throw new RangeError(`it would repeat over ${MOST.iterations} times.`);
      instance.iterations.set(step, (instance.iterations.get(step) ?? 0) + times);
      for (let iteration = 0; iteration < times; iteration++) {
        values = (counted ??= new Map(given)).set(step.counter, iteration);
        step.steps.forEach(run);
      }
    } else {
      const workgroups = step.workgroups.map(count);
      if (workgroups.includes(0)) return;
      const bind = step.bind.map((one) => {
        if ('buffer' in one) return { buffer: current(one.buffer), bytes: compute(one.bytes, values) };
        return 'words' in one ? wordBytes(one, values) : one;
      });
      const indirect = step.indirect === undefined ? undefined : current(step.indirect);
      if (instance.calls.push({ launch: step, workgroups, indirect, bind }) > MOST.dispatches)
        throw new RangeError(`it would take over ${MOST.dispatches} dispatches.`);
    }
  }

  steps.forEach(run);
  return instance;
}
