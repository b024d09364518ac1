// Runs the kernel under each poison, and holds what it leaves against the expected values.
import { placesOf, unpack, valueOf, wordsIn, type Packed, type Bits } from './data.ts';
import type { Operand } from '../../runtime/choose.ts';
import { USAGE } from '../../runtime/binder.ts';
import type { Kernel } from '../../runtime/kernel.ts';

/** An element passes within any of these. One that is not declared is -1, or for `relative` and `floor`, 0. */
export interface Bounds {
  /** `|got - want| <= relative * |want| + floor` */
  relative: number;
  floor: number;
  absolute: number;
  ulp: number;
  text: string;
}

/** An element's mark is 0, or this for an integer's bits, or else gives it a slack of `2 ** (mark - SLACK_BIAS)`. */
export const EXACT = 1;
export const SLACK_BIAS = 160;

/** What an operand starts as, and what it should end as. */
export interface OperandData {
  name: string;
  input: Packed | null;
  /** Null for an input, and where nothing says what is right. */
  expected: { values: Packed; bounds: Bounds; marks: Packed | null } | null;
  /** Bits, one for each round. They fill an output, and the gaps of an input. */
  poisons: number[];
}

export interface Examined {
  /** Empty if the kernel is right. */
  findings: string[];
  /** How many elements were held against an expected value. */
  compared: number;
  /** What each operand's buffer starts with. */
  starts: Map<string, Bits>;
}

/** `got` and `want` are bits. NaN matches only NaN and an infinity only itself, and a subnormal may become zero. */
export function allows(dtype: Operand['dtype'], bounds: Bounds, got: number, want: number, mark = 0): boolean {
  if (got === want) return true;
  const [has, should] = [valueOf(dtype, got), valueOf(dtype, want)];
  if (!Number.isFinite(has) || !Number.isFinite(should)) return Object.is(has, should);
  if (mark === EXACT) return false;
  if (has === 0 && Math.abs(should) < (dtype === 'F16' ? 2 ** -14 : 2 ** -126)) return true;
  const sign = dtype.endsWith('16') ? 2 ** 15 : 2 ** 31;
  const steps = Math.abs((got < sign ? got : sign - got) - (want < sign ? want : sign - want));
  const apart = Math.abs(has - should);
  const floor = bounds.floor + (mark > 0 ? 2 ** (mark - SLACK_BIAS) : 0);
  return apart <= bounds.relative * Math.abs(should) + floor || apart <= bounds.absolute || steps <= bounds.ulp;
}

export function upload(device: GPUDevice, words: Bits): GPUBuffer {
  const usage = USAGE.STORAGE | USAGE.COPY_SRC | USAGE.COPY_DST;
  const buffer = device.createBuffer({ size: words.byteLength, usage });
  device.queue.writeBuffer(buffer, 0, words);
  return buffer;
}

async function download(device: GPUDevice, buffer: GPUBuffer): Promise<ArrayBuffer> {
  const staging = device.createBuffer({ size: buffer.size, usage: GPUBufferUsage.MAP_READ | USAGE.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, staging, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  const bytes = staging.getMappedRange().slice(0);
  staging.destroy();
  return bytes;
}

function elementName(name: string, { shape }: Operand, index: number): string {
  const along = (axis: number): number => shape.slice(axis + 1).reduce((count, extent) => count * extent, 1);
  const coordinates = shape.map((extent, axis) => Math.floor(index / along(axis)) % extent);
  return shape.length === 0 ? name : `${name}[${coordinates.join(', ')}]`;
}

/** One operand through all the rounds. */
interface Watch {
  name: string;
  buffer: GPUBuffer;
  start: Bits;
  compared: number;
  prepare(round: number): void;
  judge(): Promise<void>;
  finding(): string | null;
}

async function watch(device: GPUDevice, operand: Operand, operandData: OperandData, blocks: string[]): Promise<Watch> {
  const { name, input, expected, poisons } = operandData;
  const { dtype, role, bytes } = operand;
  const places = placesOf(operand);
  const given = input && (await unpack(operand, input, blocks));
  const want = expected && (await unpack(operand, expected.values, blocks));
  const marks = expected?.marks && (await unpack(operand, expected.marks, blocks));
  const start = wordsIn(dtype, new ArrayBuffer(bytes));
  const buffer = upload(device, start);
  const extent = places.reduce((most, place) => Math.max(most, place + 1), 0);
  // They belong to some other tensor, even where the kernel works in place.
  const gaps = new Uint8Array(extent).fill(1);
  for (const place of places) gaps[place] = 0;
  const unwritten = new Uint8Array(places.length).fill(Number(role === 'output'));
  const share = (flags: Uint8Array): string =>
    `${flags.reduce((sum, flag) => sum + flag, 0).toLocaleString('en-US')} of ${flags.length.toLocaleString('en-US')} elements of ${name}`;
  let finding: string | null = null;
  let poison = 0;
  return {
    ...{ name, buffer, start, compared: want?.length ?? 0 },
    prepare(round) {
      start.fill((poison = poisons[round % poisons.length]!), 0, extent);
      if (given) for (let i = 0; i < places.length; i++) start[places[i]!] = given[i]!;
      device.queue.writeBuffer(buffer, 0, start);
    },
    async judge() {
      if (!operand.writable) return;
      const after = wordsIn(dtype, await download(device, buffer));
      const stray = gaps.findIndex((gap, at) => gap > 0 && after[at] !== poison);
      if (stray >= 0) finding ??= `The kernel wrote between the elements of ${name}, at index ${stray} of its buffer.`;
      if (role === 'consumed') return;
      const wrong = new Uint8Array(places.length);
      for (let i = 0; i < places.length; i++) {
        const got = after[places[i]!]!;
        if (got !== poison) unwritten[i] = 0;
        if (role === 'input' ? got !== given![i] : want && !allows(dtype, expected!.bounds, got, want[i]!, marks?.[i]))
          wrong[i] = 1;
      }
      const first = wrong.indexOf(1);
      if (first < 0) return;
      const place = elementName(name, operand, first);
      if (role === 'input')
        return void (finding ??= `The kernel changed ${share(wrong)}, an input. The first is ${place}.`);
      const [has, should] = [after[places[first]!]!, want![first]!].map((bits) => valueOf(dtype, bits));
      finding ??= `Wrong: ${share(wrong)} (${expected!.bounds.text}). The first is ${place}: got ${has}, expected ${should}.`;
    },
    finding() {
      const first = unwritten.indexOf(1);
      return first < 0
        ? finding
        : `Never written: ${share(unwritten)}. The first is ${elementName(name, operand, first)}.`;
    },
  };
}

export async function verify(
  device: GPUDevice,
  kernel: Kernel<string>,
  operands: Record<string, Operand>,
  testData: OperandData[],
  blocks: string[],
): Promise<Examined> {
  const all = await Promise.all(testData.map((one) => watch(device, operands[one.name]!, one, blocks)));
  const bound = kernel.bind(Object.fromEntries(all.map(({ name, buffer }) => [name, buffer])));
  for (let round = 0; testData.some(({ poisons }) => round < poisons.length); round++) {
    for (const one of all) one.prepare(round);
    const encoder = device.createCommandEncoder();
    bound.encode(encoder);
    device.queue.submit([encoder.finish()]);
    for (const one of all) await one.judge();
  }
  bound.destroy();
  for (const { buffer } of all) buffer.destroy();
  return {
    findings: all.flatMap((one) => one.finding() ?? []),
    compared: all.reduce((sum, { compared }) => sum + compared, 0),
    starts: new Map(all.map(({ name, start }) => [name, start])),
  };
}
