// Runs the kernel under each poison, and holds what it leaves against the expected values.
import { elementsIn, placesOf, unpack, valueOf, wordsIn, type Packed, type Bits } from './data.ts';
import { download, rewrite, upload } from './resources.ts';
import type { Operand } from '../../runtime/choose.ts';
import type { Kernel } from '../../runtime/kernel.ts';
import { matchRows, type Table } from '../../tensor/match.ts';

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
  /** For a struct's member, whose name is such as `ps.pos`: where it lies in its operand's buffer. */
  member?: Pick<Operand, 'dtype' | 'shape' | 'strides' | 'offset'>;
  input: Packed | null;
  /**
   * Null for an input, and where nothing says what is right. `accepted` values are the kernel's own at the export, which
   * the contract's `verify` passed: others may be right too.
   */
  expected: { values: Packed; bounds: Bounds; marks: Packed | null; accepted?: true } | null;
  /** The operand that says how many rows count. */
  valid?: string;
  /** Its rows may come in any order, which the operands with the same number share. */
  order?: number;
  /** Bits, one for each round. They fill an output, and the gaps of an input. */
  poisons: number[];
}

export interface Examined {
  /** Empty if the kernel is right. */
  findings: string[];
  /** How many elements were held against an expected value. */
  compared: number;
  /** Some output is not the one that was accepted. */
  differs: boolean;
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

function elementName(name: string, { shape }: Operand, index: number): string {
  const along = (axis: number): number => shape.slice(axis + 1).reduce((count, extent) => count * extent, 1);
  const coordinates = shape.map((extent, axis) => Math.floor(index / along(axis)) % extent);
  return shape.length === 0 ? name : `${name}[${coordinates.join(', ')}]`;
}

/** Floats by their place in order, since pairing rows goes by how near they are. */
function tableOf({ dtype, shape }: Operand, bounds: Bounds, got: Bits, want: Bits, marks?: Bits | null): Table {
  const width = shape.slice(1).reduce((count, extent) => count * extent, 1);
  if (!dtype.includes('F')) return { got, want, width, allows: null };
  const sign = dtype.endsWith('16') ? 2 ** 15 : 2 ** 31;
  const placeOf = (bits: number): number =>
    Number.isNaN(valueOf(dtype, bits)) ? NaN : bits < sign ? bits : sign - bits;
  const bitsAt = (place: number): number => (place < 0 ? sign - place : place);
  return {
    got: Float64Array.from(got, placeOf),
    want: Float64Array.from(want, placeOf),
    width,
    slack: marks ?? undefined,
    allows: (has, should, mark) =>
      !Number.isNaN(has + should) && allows(dtype, bounds, bitsAt(has), bitsAt(should), mark),
  };
}

/** One operand or member through all the rounds. */
interface Watch extends Pick<OperandData, 'name' | 'valid' | 'order'> {
  /** The length of its first axis. */
  rows: number;
  compared: number;
  /** It is not as it was when it was accepted. */
  differs: boolean;
  prepare(round: number): void;
  /** `held` is what its buffer holds now. */
  read(held: ArrayBuffer): void;
  /** Its first element: as it should be, or else as it is. */
  count(): number;
  /** Null where nothing is expected. */
  table(): Table | null;
  /** `rows` has the expected row for each, where they come in any order. */
  judge(count: number | undefined, rows: Int32Array | undefined): void;
  finding(): string | null;
}

/** It puts its part of each round's data into `starting`. */
async function watch(
  starting: ArrayBuffer,
  whole: Operand,
  operandData: OperandData,
  blocks: string[],
): Promise<Watch> {
  const { name, member, input, expected, valid, order, poisons } = operandData;
  const operand = { ...whole, ...member };
  const { dtype, role } = operand;
  const places = placesOf(operand);
  const given = input && (await unpack(operand, input, blocks));
  const want = expected && (await unpack(operand, expected.values, blocks));
  const marks = expected?.marks && (await unpack(operand, expected.marks, blocks));
  const start = wordsIn(dtype, starting);
  const extent = member ? 0 : places.reduce((most, place) => Math.max(most, place + 1), 0);
  // They belong to some other tensor, even where the kernel works in place.
  const gaps = new Uint8Array(extent).fill(1);
  for (const place of places) gaps[place] = 0;
  const unwritten = new Uint8Array(places.length).fill(Number(role === 'output'));
  const share = (flags: Uint8Array): string =>
    `${flags.reduce((sum, flag) => sum + flag, 0).toLocaleString('en-US')} of ${flags.length.toLocaleString('en-US')} elements of ${name}`;
  let finding: string | null = null;
  let poison = 0;
  let got = wordsIn(dtype, new ArrayBuffer(0));
  return {
    ...{ name, valid, order, rows: operand.shape[0] ?? 1, compared: want?.length ?? 0, differs: false },
    prepare(round) {
      start.fill((poison = poisons[round % poisons.length]!), 0, extent);
      for (let i = 0; i < places.length; i++) start[places[i]!] = given ? given[i]! : poison;
    },
    read(held) {
      const after = wordsIn(dtype, held);
      const stray = gaps.findIndex((gap, at) => gap > 0 && after[at] !== poison);
      if (stray >= 0) finding ??= `The kernel wrote between the elements of ${name}, at index ${stray} of its buffer.`;
      got = wordsIn(dtype, new ArrayBuffer(places.length * after.BYTES_PER_ELEMENT)).map((_, i) => after[places[i]!]!);
    },
    count: () => valueOf(dtype, (want && !expected.accepted ? want : got)[0]!),
    table: () => want && tableOf(operand, expected.bounds, got, want, marks),
    judge(this: Watch, count, rows) {
      if (!operand.writable || role === 'consumed') return;
      const width = places.length / (operand.shape[0] ?? 1);
      const end = count === undefined ? places.length : count * width || 0;
      const wantedAt = (i: number): number => (rows ? rows[Math.floor(i / width)]! * width + (i % width) : i);
      const isRight = (i: number, at: number): boolean =>
        expected!.accepted ? got[i] === want![at] : allows(dtype, expected!.bounds, got[i]!, want![at]!, marks?.[at]);
      const wrong = new Uint8Array(end);
      unwritten.fill(0, end);
      for (let i = 0; i < end; i++) {
        if (got[i] !== poison) unwritten[i] = 0;
        if (role === 'input' ? got[i] !== given![i] : want && !isRight(i, wantedAt(i))) wrong[i] = 1;
      }
      const first = wrong.indexOf(1);
      if (first < 0) return;
      if (expected?.accepted) return void (this.differs = true);
      const place = elementName(name, operand, first);
      if (role === 'input')
        return void (finding ??= `The kernel changed ${share(wrong)}, an input. The first is ${place}.`);
      const [has, should] = [got[first]!, want![wantedAt(first)]!].map((bits) => valueOf(dtype, bits));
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

function judgeAll(all: Watch[]): void {
  const countOf = ({ rows, valid }: Watch): number | undefined => {
    const count = all.find((one) => one.name === valid)?.count();
    return count === undefined ? undefined : Math.max(0, Math.min(count, rows));
  };
  const orders = new Map<number, Int32Array>();
  for (const one of all) {
    const { rows, order } = one;
    if (order !== undefined && !orders.has(order)) {
      const tables = all.flatMap((other) => (other.order === order && other.table()) || []);
      orders.set(order, matchRows(tables, countOf(one) ?? rows));
    }
    one.judge(countOf(one), order === undefined ? undefined : orders.get(order));
  }
}

export async function verify(
  device: GPUDevice,
  kernel: Kernel<string>,
  operands: Record<string, Operand>,
  testData: OperandData[],
  blocks: string[],
): Promise<Examined> {
  const held = await Promise.all(
    Object.entries(operands).map(async ([name, operand]) => {
      const start = new Uint8Array(operand.texture ? 4 * elementsIn(operand) : operand.bytes);
      const own = testData.filter((one) => one.name.split('.')[0] === name);
      const watches = await Promise.all(own.map((one) => watch(start.buffer, operand, one, blocks)));
      return { name, operand, start, buffer: upload(device, operand, start), watches };
    }),
  );
  const all = held.flatMap(({ watches }) => watches);
  const bound = kernel.bind(Object.fromEntries(held.map(({ name, buffer }) => [name, buffer])));
  for (let round = 0; testData.some(({ poisons }) => round < poisons.length); round++) {
    for (const { buffer, start, watches } of held) {
      for (const one of watches) one.prepare(round);
      rewrite(device, buffer, start);
    }
    const encoder = device.createCommandEncoder();
    bound.encode(encoder);
    device.queue.submit([encoder.finish()]);
    for (const { buffer, watches } of held.filter(({ operand }) => operand.writable)) {
      const after = await download(device, buffer);
      for (const one of watches) one.read(after);
    }
    judgeAll(all);
  }
  bound.destroy();
  for (const { buffer } of held) buffer.destroy();
  return {
    findings: all.flatMap((one) => one.finding() ?? []),
    compared: all.reduce((sum, { compared }) => sum + compared, 0),
    differs: all.some(({ differs }) => differs),
    starts: new Map(held.map(({ name, start }) => [name, start])),
  };
}
