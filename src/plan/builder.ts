// A Plan as it grows: its buffers, and the dispatches that use them.
import type { Span } from '../base/diagnostic.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { denseLayout, extentOf } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import { bytesOf } from '../wgsl/bindings.ts';
import type { Environment } from '../wgsl/environment.ts';
import type { Shader } from '../wgsl/lower.ts';
import { print } from '../wgsl/syntax/printer.ts';
import { roundUp } from '../wgsl/sema/types.ts';
import type { BufferView } from './frame.ts';
import { checkAddresses } from './layouts.ts';
import { checkCount } from './limits.ts';
import { moverFor, type Move } from './mover.ts';
import { elementBytes, type Dispatch, type Origin, type Plan, type PlanTensor } from './plan.ts';
import type { Tensor } from './workload.ts';

type Launch = Pick<Dispatch, 'workgroups' | 'span' | 'part'>;
type Place = Pick<Dispatch, 'span' | 'part'>;

export class Builder {
  /** The buffers whose head is settled. */
  private readonly headed = new Set<number>();
  /** The buffers that still hold the zeros that they started with. */
  private readonly zeros = new Set<number>();
  private readonly uniforms = new Map<string, number>();
  private readonly doubles = new Map<string, number>();
  private readonly shaders = new Map<string, number>();
  private readonly indices = new Map<Shader, number>();

  constructor(readonly plan: Plan) {}

  tensor(buffer: number): PlanTensor {
    return this.plan.buffers[buffer]!.tensor!;
  }

  /** A new buffer like `like`, that starts at zero and holds no operand unless `facts` says so. */
  allocate(like: Tensor, facts: Partial<PlanTensor> = {}): BufferView {
    const { name, dtype, shape, layout, span } = like;
    const blank = { start: 'zero', input: null, output: null, kept: false, copyOf: null } as const;
    const tensor = { name, dtype, shape, layout, ...blank, ...facts };
    const bytes = roundUp(elementBytes(tensor), 4);
    const buffer = this.plan.buffers.push({ usage: 'storage', bytes, head: new Uint8Array(), tensor, span }) - 1;
    if (tensor.start === 'zero') this.zeros.add(buffer);
    return { buffer, layout: tensor.layout };
  }

  /** Gathers `from` into the dense buffer `to`. */
  copy(from: BufferView, to: number, place: Place): void {
    this.move(from, to, place);
    this.zeros.delete(to);
  }

  zero(buffer: number, place: Place): void {
    if (!this.zeros.has(buffer)) this.move(null, buffer, place);
    this.zeros.add(buffer);
  }

  /** Its index in the Plan. Steps that come to the same code share one. */
  shader(shader: Shader, origin: Origin): number {
    const known = this.indices.get(shader);
    if (known !== undefined && this.plan.origins[known]!.loopLimit === origin.loopLimit) return known;
    const key = JSON.stringify([
      shader.wgsl,
      shader.marked && print(shader.marked.module).text,
      shader.span,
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
  launch(shader: Shader, index: number, environment: Environment, buffers: number[], launch: Launch): void {
    const taken = new Map<number, boolean>();
    const returns: [double: number, buffer: number][] = [];
    const bound = shader.bindings.map((binding) => {
      const head = bytesOf(binding, environment);
      if (binding.kind === 'uniform') return { buffer: this.uniform(head, binding.span), bytes: head.length };
      let buffer = buffers[binding.buffer]!;
      // A buffer has one head, and WebGPU lets one that is written be bound only once. Otherwise a double stands in.
      const shared = taken.has(buffer) && (binding.writable || taken.get(buffer));
      if (shared || (this.headed.has(buffer) && String(this.plan.buffers[buffer]!.head) !== String(head))) {
        const double = this.double(buffer, `${binding.name} ${String(head)}`);
        this.copy(this.whole(buffer), double, launch);
        if (binding.writable && !shared) returns.push([double, buffer]);
        buffer = double;
      }
      taken.set(buffer, binding.writable);
      if (binding.writable) this.zeros.delete(buffer);
      const planned = this.plan.buffers[buffer]!;
      const needed = head.length + roundUp(elementBytes(planned.tensor!), binding.stride);
      const bytes = roundUp(Math.max(needed, binding.leastBytes), 4);
      Object.assign(planned, { head, bytes: Math.max(planned.bytes, bytes) });
      this.headed.add(buffer);
      return { buffer, bytes };
    });
    this.push({ ...launch, shader: index, bound });
    for (const [double, buffer] of returns) this.copy(this.whole(double), buffer, launch);
  }

  /** Gives the copies and zeroings their shaders, which must wait until every head is settled. */
  finish(): void {
    const { buffers, loopLimit } = this.plan;
    const movers = new Map<string, ReturnType<typeof moverFor>>();
    for (const dispatch of this.plan.dispatches) {
      if (!dispatch.move) continue;
      const { from, to } = dispatch.move;
      const heads = { from: from && buffers[from.buffer]!.head.length, to: buffers[to]!.head.length };
      const { layout } = from ?? this.whole(to);
      const move: Move = { layout, elementBytes: DTYPES[this.tensor(to).dtype].bytes, heads };
      const key = JSON.stringify(move);
      if (!movers.has(key)) movers.set(key, moverFor(move, dispatch.span));
      checkCount('shaders', movers.size, dispatch.span);
      const { shader, workgroups } = movers.get(key)!;
      const bound = shader.bindings.map(({ name }) => {
        const buffer = name === 'source' ? from!.buffer : to;
        return { buffer, bytes: buffers[buffer]!.bytes };
      });
      Object.assign(dispatch, { shader: this.shader(shader, { label: null, loopLimit }), workgroups, bound });
    }
  }

  private push(dispatch: Dispatch): void {
    checkCount('dispatches', this.plan.dispatches.push(dispatch), dispatch.span);
  }

  private move(from: BufferView | null, to: number, { span, part }: Place): void {
    const count = elementCount((from ?? this.whole(to)).layout.shape);
    if (count === 0) return;
    checkAddresses(this.tensor(to).name, count, span);
    const move = { from: from && { buffer: from.buffer, layout: from.layout }, to };
    this.push({ shader: -1, workgroups: [0, 0, 0], bound: [], span, part, move });
  }

  /** A buffer as one row, gaps and all. */
  private whole(buffer: number): BufferView {
    return { buffer, layout: denseLayout([extentOf(this.tensor(buffer).layout)]) };
  }

  private uniform(head: Uint8Array, span: Span): number {
    const key = String(head);
    if (!this.uniforms.has(key))
      this.uniforms.set(
        key,
        this.plan.buffers.push({ usage: 'uniform', bytes: head.length, head, tensor: null, span }) - 1,
      );
    return this.uniforms.get(key)!;
  }

  private double(buffer: number, purpose: string): number {
    const key = `${buffer} ${purpose}`;
    const { layout } = this.whole(buffer);
    const like = { ...this.tensor(buffer), shape: layout.shape, layout, span: this.plan.buffers[buffer]!.span };
    if (!this.doubles.has(key)) this.doubles.set(key, this.allocate(like).buffer);
    return this.doubles.get(key)!;
  }
}
