// Gives a frame its buffers: the case's to the planned variant, and a caller's to a callee.
import type { Span } from '../base/diagnostic.ts';
import { fail } from '../base/outcome.ts';
import type { CallStep } from '../contract/steps.ts';
import { denseLayout, isDense } from '../tensor/layout.ts';
import type { Builder } from './builder.ts';
import type { Arguments } from './callee.ts';
import { formulaOf } from './formulas.ts';
import type { BufferView, Frame, SizedTensor, Slot } from './frame.ts';
import type { Parts } from './parts.ts';
import type { Workload } from './workload.ts';

const kindOf = ({ dtype, shape, extents, struct, texture }: SizedTensor): string =>
  JSON.stringify([dtype, shape, extents, struct, texture]);

function startOf({ workload }: Frame, { written }: Slot): string | undefined {
  return workload.kernel.outputs.find(({ name }) => name === written!.name)?.start.kind;
}

export class Passing {
  /** The buffers that a step has finished with, for the next time that it runs. */
  private readonly spares = new Map<CallStep, number[]>();
  /** By the buffer that it is a copy of. */
  private readonly copies = new Map<number, BufferView>();
  /** Of each buffer that a callee has borrowed. */
  private readonly kinds = new Map<number, string>();
  private readonly junk = new Map<string, number>();

  constructor(
    private readonly builder: Builder,
    private readonly parts: Parts,
  ) {}

  /** `given` has the layouts of the case. */
  start(frame: Frame, given: Workload): void {
    for (const slot of frame.slots) {
      const { input, written } = slot;
      if (!input) {
        slot.buffer = this.builder.allocate(written!, {
          start: startOf(frame, slot) === 'poison' ? 'poison' : 'zero',
        }).buffer;
        continue;
      }
      const laid = given.inputs.find(({ name }) => name === input.name)!;
      const start = input.name === given.key.absent ? 'junk' : 'input';
      const placement = given.case.placements.get(input.name);
      if (placement) {
        const symbols = { scope: given.scope, formulas: frame.formulas };
        const formulas = [...(placement.strides ?? []), placement.offset ?? []]
          .flat()
          .map((one) => formulaOf(one, symbols));
        this.builder.variables.fix(
          `the case gives \`${input.name}\` strides or an offset`,
          ...input.extents,
          ...formulas,
        );
      }
      const source = this.builder.allocate(
        { ...input, layout: laid.layout },
        { start, input: input.name, kept: start === 'input' && !written },
      );
      slot.buffer = this.taken(slot, source, placement?.span ?? input.span);
    }
  }

  /** Runs `body` in a callee's frame, and leaves its outputs under the caller's names. */
  call(step: CallStep, frame: Frame, args: Arguments, part: number, body: () => void): void {
    const { builder } = this;
    const place = { span: step.kernel.span, part };
    const targets = new Map<Slot, Slot>();
    for (const slot of frame.slots.filter(({ role }) => role === 'output')) {
      const { name, slot: target } = args.get(slot.written!.name)!;
      if ([...targets.values()].includes(target))
        fail('binding', `Two outputs of \`${step.kernel.name}\` cannot both be \`${name}\`.`, place.span);
      targets.set(slot, target);
    }

    // What the callee may write. Its swaps move these among its names, and those that no output ends in are spare.
    const owned = new Set<number>();
    const spares = this.spares.get(step) ?? [];
    const borrow = (like: SizedTensor): BufferView => {
      const layout = denseLayout(like.shape);
      const at = spares.findIndex((spare) => this.kinds.get(spare) === kindOf(like));
      const buffer = at < 0 ? builder.allocate({ ...like, layout }).buffer : spares.splice(at, 1)[0]!;
      owned.add(buffer);
      this.kinds.set(buffer, kindOf(like));
      return { buffer, layout };
    };
    const putBy = (source: BufferView, like: SizedTensor): BufferView => {
      const copy = borrow(like);
      builder.copy(source, copy.buffer, place);
      return copy;
    };

    // The callee's contract promises it an input apart from its outputs, so one that is bound to both is put by first.
    const sources = new Map<Slot, BufferView>();
    for (const slot of frame.slots) {
      const given = slot.input && args.get(slot.input.name);
      if (!given) continue;
      const source = { buffer: given.slot.buffer, layout: given.layout };
      const overwritten = given.slot !== targets.get(slot) && [...targets.values()].includes(given.slot);
      sources.set(slot, overwritten ? putBy(source, slot.input!) : source);
    }
    for (const slot of frame.slots) {
      const [source, target] = [sources.get(slot), targets.get(slot)];
      if (slot.role === 'scratch') builder.zero((slot.buffer = borrow(slot.written!).buffer), place);
      else if (!target) slot.buffer = source ? this.taken(slot, source, place.span) : this.absent(slot.input!);
      else if (source?.buffer === target.buffer) slot.buffer = this.taken(slot, source, place.span);
      else {
        slot.layout = denseLayout(slot.layout.shape);
        slot.buffer = this.taken(slot, target, place.span);
        if (source) builder.copy(source, slot.buffer, place);
        else if (startOf(frame, slot) === 'zero') builder.zero(slot.buffer, place);
      }
      if (target) owned.add(slot.buffer);
      if (target) this.kinds.set(slot.buffer, kindOf(slot.written!));
    }

    body();

    for (const [slot, target] of targets) {
      // A swap with an input leaves the output in a buffer that the caller knows by another name.
      const { buffer, layout } = owned.has(slot.buffer) ? slot : putBy(slot, slot.written!);
      if (buffer !== target.buffer) Object.assign(target, { buffer, layout });
    }
    for (const { buffer } of targets.values()) owned.delete(buffer);
    this.spares.set(step, [...spares, ...[...owned].filter((buffer) => builder.tensor(buffer).input === null)]);
  }

  /** The buffer in which a slot gets `source`: that itself, or a dense copy. */
  private taken(slot: Slot, source: BufferView, span: Span): number {
    if (isDense(source.layout)) {
      if (!isDense(slot.layout)) slot.layout = source.layout;
      return source.buffer;
    }
    if (!isDense(slot.layout)) return source.buffer;
    const { builder, copies } = this;
    builder.variables.leaveLoops();
    const { name, dtype, input, kept, structs } = builder.tensor(source.buffer);
    // An input that must not change needs copying only once, however many calls take it.
    if (kept && copies.has(source.buffer)) return copies.get(source.buffer)!.buffer;
    const { shape } = source.layout;
    const like = { name, dtype, shape, layout: denseLayout(shape), extents: shape, span, struct: structs?.struct };
    const copy = copies.get(source.buffer) ?? builder.allocate(like, { input, kept, copyOf: source.buffer });
    copies.set(source.buffer, copy);
    builder.copy(source, copy.buffer, { span, part: this.parts.copyOf(name) });
    return copy.buffer;
  }

  private absent(input: SizedTensor): number {
    const kind = kindOf(input);
    if (!this.junk.has(kind)) this.junk.set(kind, this.builder.allocate(input, { start: 'junk' }).buffer);
    return this.junk.get(kind)!;
  }
}
