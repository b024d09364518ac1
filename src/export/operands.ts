// Which buffers the caller of an export brings, and where a Plan's inputs and outputs meet them.
import { elementBytes, usesOf, type Plan, type PlanTensor } from '../plan/plan.ts';
import { denseLayout, isDense } from '../tensor/layout.ts';
import { startingContents } from '../verify/poison.ts';
import { roundUp } from '../wgsl/sema/types.ts';
import { USAGE, type Operand } from './embedded/runner.ts';

/** For each in-place output, the input that it replaces. */
export type Hosts = ReadonlyMap<string, string>;

/** An operand, with the Plan's buffers that hold it at the start and at the end. */
export interface BoundOperand {
  name: string;
  operand: Operand;
  tensor: PlanTensor;
  first: number | null;
  last: number | null;
  /** The output that it holds afterwards. */
  output: string | null;
  /** The Plan's buffer that the caller's stands in for. Any other is copied to or from it. */
  direct: number | null;
}

function portOf(plan: Plan, name: string, first: number | null, last: number | null): BoundOperand {
  const index = first ?? last!;
  const { tensor, head, bytes } = plan.buffers[index]!;
  const { dtype, layout, kept, start, output } = tensor!;
  // The caller's buffer holds bare elements, and only its own: a swap may have left another operand in the Plan's.
  const alone = first === null ? start !== 'input' && start !== 'junk' : output === null || first === last;
  const direct = head.length === 0 && alone ? index : null;
  const role = first === null ? 'output' : last !== null ? 'in-place' : kept ? 'input' : 'consumed';
  const operand: Operand = {
    ...{ role, dtype, shape: layout.shape, strides: layout.strides, offset: layout.offset },
    bytes: direct === null ? roundUp(elementBytes(tensor!), 4) : bytes,
    usage: USAGE.STORAGE,
    writable: last !== null || (direct !== null && usesOf(plan, index).written),
  };
  const held = last === null ? null : plan.buffers[last]!.tensor!.output;
  return { name, operand, tensor: tensor!, first, last, output: held, direct };
}

/** Inputs first. An output in place has its input's buffer, unless only the input is strided. */
export function portsOf(plan: Plan, hosts: Hosts): BoundOperand[] {
  const tensors = plan.buffers.flatMap(({ tensor }, index) => (tensor ? { ...tensor, index } : []));
  const outputs = new Set(tensors.filter(({ output }) => output !== null));
  const inputs = tensors
    .filter(({ start }) => start === 'input')
    .map(({ input, layout, index }) => {
      const guest = [...outputs].find(({ output }) => hosts.get(output!) === input);
      const fits = guest && (guest.index === index || (isDense(guest.layout) && isDense(layout)));
      if (fits) outputs.delete(guest);
      return portOf(plan, input!, index, fits ? guest.index : null);
    });
  return [...inputs, ...[...outputs].map(({ output, index }) => portOf(plan, output!, null, index))];
}

/** As 32-bit words. The bytes of `rest` fill up the last. */
export function wordsFrom(bytes: Uint8Array, rest = 0): number[] {
  const words = new Uint32Array(roundUp(bytes.length, 4) / 4).fill(rest);
  new Uint8Array(words.buffer).set(bytes);
  return [...words];
}

/** A word of what Assay starts such a buffer with, so that an export is run as it was verified. */
export function startingWord(plan: Plan, like: PlanTensor, start: 'poison' | 'junk', round = 0): number {
  const tensor = { ...like, start, shape: [2], layout: denseLayout([2]) };
  const probe = { ...plan.buffers[0]!, bytes: elementBytes(tensor), tensor };
  return wordsFrom(startingContents({ ...plan, buffers: [probe] }, new Map(), round)[0]!)[0]!;
}
