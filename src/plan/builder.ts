// A Program as it grows: its buffers, and the steps that use them. The Plan's buffers grow beside its own.
import type { Span } from '../base/diagnostic.ts';
import { fail } from '../base/outcome.ts';
import type { Step as WrittenStep } from '../contract/steps.ts';
import type { Formula } from '../runtime/formula.ts';
import type { Launch, ProgramBuffer, Repeat, Step, Words } from '../runtime/program.ts';
import type { Dimension } from '../runtime/textures.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { denseLayout, extentOf, isDense } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import { wordsOf } from '../wgsl/bindings.ts';
import type { Environment } from '../wgsl/environment.ts';
import type { Shader } from '../wgsl/lower.ts';
import { print } from '../wgsl/syntax/printer.ts';
import { apply, productOf, roundedUp, sameFormula, substitute } from './formulas.ts';
import type { BufferView, SizedTensor } from './frame.ts';
import { checkAddresses } from './layouts.ts';
import { checkCount } from './limits.ts';
import { moveLaunch } from './mover.ts';
import type { Dispatch, Origin, Plan, PlanTensor } from './plan.ts';
import { storedAs, wordLayout } from './stored.ts';
import { dimensionOf, handlesOf, textureMoveLaunch, type TextureEnd } from './textures.ts';
import { Unroll, type Variables } from './variables.ts';

/** What a Plan says of a dispatch beside its numbers. */
export type Site = Pick<Dispatch, 'span' | 'part' | 'move'>;

export interface GrowingBuffer extends ProgramBuffer {
  /** How many it holds, gaps included. */
  elements: Formula;
  /** The formulas for the shape of a texture. */
  extents?: Formula[];
}

const NO_HEAD: Words = { size: 0, words: [], fields: [] };

export class Builder {
  /** One for each of the Plan's storage buffers. A head is settled once it is there. */
  readonly buffers: GrowingBuffer[] = [];
  /** Those of the innermost open loop, and in the end the Program's. */
  steps: Step[] = [];
  readonly sites = new Map<Launch, Site>();
  /** The buffers that still hold the zeros that they started with. */
  private readonly zeros = new Set<number>();
  private readonly swaps: { pair: [number, number]; step: WrittenStep }[] = [];
  private readonly doubles = new Map<string, number>();
  private readonly shaders = new Map<string, number>();
  private readonly indices = new Map<Shader, number>();

  constructor(
    readonly plan: Plan,
    readonly variables: Variables,
  ) {}

  tensor(buffer: number): PlanTensor {
    return this.plan.buffers[buffer]!.tensor!;
  }

  /** A new buffer like `like`, that starts at zero and holds no operand unless `facts` says so. */
  allocate(like: SizedTensor, facts: Partial<PlanTensor> = {}): BufferView {
    const { name, span } = like;
    const { extents, ...stored } = storedAs(like);
    const { dtype, layout } = stored;
    const blank = { start: 'zero', input: null, output: null, kept: false, copyOf: null } as const;
    const tensor = { name, ...stored, ...blank, ...facts };
    const elements = isDense(layout) ? substitute(productOf(extents)) : extentOf(layout);
    const buffer = this.buffers.push({ elements, bytes: roundedUp(apply('*', elements, DTYPES[dtype].bytes), 4) }) - 1;
    if (tensor.texture) this.buffers[buffer]!.extents = extents.map((extent) => substitute(extent));
    for (const [axis, extent] of tensor.texture ? extents.entries() : [])
      this.variables.require(apply('>=', extent, 1), `axis ${axis} of the texture \`${name}\` not to be empty`);
    this.plan.buffers.push({ usage: 'storage', bytes: 0, head: new Uint8Array(), tensor, span });
    if (tensor.start === 'zero') this.zeros.add(buffer);
    return { buffer, layout: like.layout };
  }

  /** Gathers `from` into the dense buffer `to`. */
  copy(from: BufferView, to: number, site: Site): void {
    const struct = this.tensor(to).structs?.struct;
    this.move(struct ? { ...from, layout: wordLayout(struct, from.layout) } : from, to, site);
  }

  /** In a loop, the iteration before may have written it, and there may be no iteration at all. */
  zero(buffer: number, site: Site): void {
    const inLoop = this.variables.loops.length > 0;
    if (inLoop || !this.zeros.has(buffer)) this.move(null, buffer, site);
    if (!inLoop) this.zeros.add(buffer);
  }

  /** `body` adds the steps of one iteration. */
  repeat(step: WrittenStep, count: Formula, body: (counter: string, repeat: Repeat) => void): void {
    const outer = this.steps;
    const repeat: Repeat = { repeat: substitute(count), counter: '', steps: (this.steps = []) };
    repeat.counter = this.variables.inLoop(step, (counter) => body(counter, repeat));
    outer.push(repeat);
    this.steps = outer;
  }

  /** Ends an iteration of `step`. The buffers have one dtype and layout. */
  swap(step: WrittenStep, pair: [number, number]): void {
    this.steps.push({ swap: pair });
    this.swaps.push({ pair, step });
    for (const buffer of pair) this.zeros.delete(buffer);
  }

  /** Its index in the Plan. Steps that come to the same code share one. */
  shader(shader: Shader, origin: Origin): number {
    const known = this.indices.get(shader);
    if (known !== undefined && this.plan.origins[known]!.loopLimit === origin.loopLimit) return known;
    const key = JSON.stringify([
      shader.wgsl,
      shader.marked && print(shader.marked.module).text,
      shader.span,
      handlesOf(shader),
      origin.loopLimit,
      origin.label === null,
    ]);
    if (!this.shaders.has(key)) {
      this.shaders.set(key, this.plan.shaders.push(shader) - 1);
      this.plan.origins.push(origin);
    }
    this.indices.set(shader, this.shaders.get(key)!);
    return this.shaders.get(key)!;
  }

  /** `buffers` follows the environment's. */
  launch(shader: Shader, launch: Omit<Launch, 'bind'>, environment: Environment, buffers: number[], site: Site): void {
    const taken = new Map<number, boolean>();
    const returns: [double: number, buffer: number][] = [];
    const written = shader.bindings.flatMap((one) =>
      one.kind === 'storage' && one.writable ? buffers[one.buffer]! : [],
    );
    const bind = shader.bindings.map((binding) => {
      const head = substituteWords(wordsOf(binding, environment));
      if (binding.kind === 'uniform') return head;
      if (binding.kind === 'sampler') return { filter: binding.filter, address: binding.address };
      this.variables.holdStill(...head.fields.map(([, , , formula]) => formula));
      let buffer = buffers[binding.buffer]!;
      // A buffer has one head, and WebGPU lets one that is written be bound only once. Otherwise a double stands in.
      const shared = binding.texture
        ? !binding.writable && written.includes(buffer)
        : taken.has(buffer) && (binding.writable || taken.get(buffer));
      if (shared || !sameFormula(this.buffers[buffer]!.head ?? head, head)) {
        const double = this.double(buffer, `${binding.name} ${JSON.stringify(head)}`);
        this.move(this.whole(buffer), double, site);
        if (binding.writable && !shared) returns.push([double, buffer]);
        buffer = double;
      }
      taken.set(buffer, binding.writable);
      if (binding.texture) this.declareDimension(buffer, binding.texture.dimension, binding.span);
      if (binding.writable) this.zeros.delete(buffer);
      const growing = this.buffers[buffer]!;
      const elementBytes = apply('*', growing.elements, DTYPES[this.tensor(buffer).dtype].bytes);
      const arrayBytes = binding.lead ? apply('-', elementBytes, binding.lead) : elementBytes;
      const needed = apply('+', head.size + (binding.lead ?? 0), roundedUp(arrayBytes, binding.stride));
      const bytes = apply('max', roundedUp(needed, 4), roundedUp(binding.leastBytes, 4));
      growing.bytes = growing.head ? largerOf(growing.bytes, bytes) : bytes;
      growing.head = head;
      return { buffer, bytes };
    });
    this.push({ ...launch, bind }, site);
    for (const [double, buffer] of returns) this.move(this.whole(double), buffer, site);
  }

  /** Gives the copies and zeroings their shaders, which must wait until every head is settled. */
  finish(): void {
    this.settleSwaps();
    const { loopLimit } = this.plan;
    const movers = new Set<number>();
    const endOf = (buffer: number): { buffer: number; bytes: Formula; head: number } => {
      const { bytes, head = NO_HEAD } = this.buffers[buffer]!;
      return { buffer, bytes, head: head.size };
    };
    const textureAt = (buffer: number): TextureEnd => ({
      ...endOf(buffer),
      dimension: dimensionOf(this.tensor(buffer)),
    });
    for (const [launch, { move, span }] of this.sites) {
      if (!move) continue;
      const { from, to } = move;
      const { dtype, texture: format } = this.tensor(to);
      const { elements: count, extents } = this.buffers[to]!;
      const { shader, ...rest } = format
        ? textureMoveLaunch(
            { from: from && textureAt(from.buffer), to: textureAt(to), format, extents: extents! },
            span,
          )
        : moveLaunch(
            {
              from: from && { ...endOf(from.buffer), layout: from.layout },
              to: endOf(to),
              count,
              elementBytes: DTYPES[dtype].bytes,
            },
            span,
          );
      Object.assign(launch, { ...rest, shader: this.shader(shader, { label: null, loopLimit }) });
      checkCount('shaders', movers.add(launch.shader).size, span);
    }
  }

  /** Buffers that trade places must have one head and one size. */
  private settleSwaps(): void {
    for (const { pair, step } of this.swaps) {
      const [one, other] = pair.map((buffer) => this.buffers[buffer]!.head ?? NO_HEAD);
      if (!sameFormula(one, other)) throw new Unroll(step);
    }
    for (const group of swapGroupsOf(this.swaps.map(({ pair }) => pair))) {
      const bytes = group.map((buffer) => this.buffers[buffer]!.bytes).reduce(largerOf);
      for (const buffer of group) this.buffers[buffer]!.bytes = bytes;
      const dimension = group.map((buffer) => this.tensor(buffer).dimension).find(Boolean);
      if (dimension)
        for (const buffer of group) this.declareDimension(buffer, dimension, this.plan.buffers[buffer]!.span);
    }
  }

  /** A 2-D array and a 3-D texture have one shape, but WebGPU cannot view one as the other. */
  private declareDimension(buffer: number, dimension: Dimension, at: Span): void {
    const tensor = this.tensor(buffer);
    if ((tensor.dimension ??= dimension) !== dimension)
      fail('binding', `\`${tensor.name}\` is used both as a 2-D array and as a 3-D texture. Declare it as one.`, at);
  }

  private push(launch: Launch, site: Site): void {
    this.steps.push(launch);
    checkCount('dispatches', this.sites.set(launch, site).size, site.span);
  }

  private move(from: BufferView | null, to: number, { span, part }: Site): void {
    if (from) this.zeros.delete(to);
    if (this.buffers[to]!.elements === 0) return;
    checkAddresses(this.tensor(to).name, elementCount((from ?? this.whole(to)).layout.shape), span);
    const move = { from: from && { buffer: from.buffer, layout: from.layout }, to };
    this.push({ shader: -1, workgroups: [], bind: [] }, { span, part, move });
  }

  /** A buffer as one row, gaps and all. */
  private whole(buffer: number): BufferView {
    return { buffer, layout: denseLayout([extentOf(this.tensor(buffer).layout)]) };
  }

  private double(buffer: number, purpose: string): number {
    const key = `${buffer} ${purpose}`;
    const { layout } = this.whole(buffer);
    const { span } = this.plan.buffers[buffer]!;
    const { elements, extents } = this.buffers[buffer]!;
    const shaped = extents ? { extents } : { shape: layout.shape, layout, extents: [elements] };
    const like = { ...this.tensor(buffer), ...shaped, span };
    if (!this.doubles.has(key)) this.doubles.set(key, this.allocate(like).buffer);
    return this.doubles.get(key)!;
  }
}

/** It adds no operand twice, since each step that binds a buffer asks again. */
function largerOf(a: Formula, b: Formula): Formula {
  const operands = [a, b].flatMap((one) => (Array.isArray(one) && one[0] === 'max' ? one.slice(1) : [one]));
  return apply('max', ...new Map(operands.map((one) => [JSON.stringify(one), one])).values());
}

export function substituteWords(words: Words, values?: ReadonlyMap<string, number>): Words {
  return {
    ...words,
    fields: words.fields.map(([name, offset, type, one]) => [name, offset, type, substitute(one, values)]),
  };
}

/** The sets of buffers that swaps join. */
export function swapGroupsOf(pairs: [number, number][]): number[][] {
  const groups = new Map<number, number[]>();
  for (const pair of pairs) {
    const group = [...new Set(pair.flatMap((buffer) => groups.get(buffer) ?? buffer))];
    for (const buffer of group) groups.set(buffer, group);
  }
  return [...new Set(groups.values())];
}
