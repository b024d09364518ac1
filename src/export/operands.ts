// Which buffers the caller of an export brings, and where a Program's inputs and outputs meet them.
import { getOrInsert } from '../base/maps.ts';
import { swapGroupsOf } from '../plan/builder.ts';
import { elementBytes, type Plan, type PlanTensor } from '../plan/plan.ts';
import type { Planned } from '../plan/planner.ts';
import type { Workload } from '../plan/workload.ts';
import type { Launch, Step } from '../runtime/program.ts';
import { denseLayout, isDense } from '../tensor/layout.ts';
import { startingContents } from '../verify/poison.ts';
import type { StorageBinding } from '../wgsl/bindings.ts';

/** An operand, with the numbers of the Program's buffers that hold it at the start and at the end. */
export interface BoundOperand {
  name: string;
  tensor: PlanTensor;
  first: number | null;
  last: number | null;
  /** The output that it holds afterwards. */
  output: string | null;
  /** The caller's buffer can stand in for `first`, or for an output alone `last`. Otherwise it is copied. */
  direct: boolean;
}

/** The steps that are no repeat. */
function leavesOf(steps: Step[]): Exclude<Step, { repeat: unknown }>[] {
  return steps.flatMap((step) => ('repeat' in step ? leavesOf(step.steps) : step));
}

export const launchesOf = (steps: Step[]): Launch[] => leavesOf(steps).filter((step) => 'shader' in step);

export const swapsOf = (steps: Step[]): [number, number][] =>
  leavesOf(steps).flatMap((step) => ('swap' in step ? [step.swap] : []));

/** How a Program uses its buffers. What is true of one counts for all that it is swapped with. */
export class BufferUses {
  private readonly groups: number[][];
  private readonly bindings = new Map<number, StorageBinding[]>();
  private readonly counts = new Set<number>();

  constructor({ program, plan }: Planned) {
    this.groups = swapGroupsOf(swapsOf(program.steps));
    for (const { shader, bind, indirect } of launchesOf(program.steps)) {
      if (indirect !== undefined) this.counts.add(indirect);
      bind.forEach((one, i) => {
        const binding = plan.shaders[shader]!.bindings[i] as StorageBinding;
        if ('buffer' in one) getOrInsert(this.bindings, one.buffer, () => []).push(binding);
      });
    }
  }

  /** The buffers that it may trade places with, itself included. */
  groupOf(buffer: number): number[] {
    return this.groups.find((group) => group.includes(buffer)) ?? [buffer];
  }

  /** An indirect launch may take its counts from it. */
  holdsCounts(buffer: number): boolean {
    return this.groupOf(buffer).some((one) => this.counts.has(one));
  }

  some(buffer: number, test: (binding: StorageBinding) => boolean): boolean {
    return this.groupOf(buffer).some((one) => this.bindings.get(one)?.some(test));
  }
}

/** Inputs first. An output in place has its input's buffer, unless only the input is strided. */
export function portsOf(planned: Planned, { kernel }: Workload): BoundOperand[] {
  const { program, plan } = planned;
  const hosts = new Map(kernel.outputs.map(({ name, start }) => [name, start.kind === 'input' ? start.input : null]));
  const uses = new BufferUses(planned);
  const tensorAt = (buffer: number): PlanTensor => plan.buffers[buffer]!.tensor!;
  const isBare = (buffer: number): boolean => !program.buffers[buffer]!.head?.size;
  const outputs = new Map(program.outputs);
  const inputs = program.buffers.flatMap((_, first): BoundOperand[] => {
    const tensor = tensorAt(first);
    if (tensor.start !== 'input') return [];
    const fits = (last: number): boolean =>
      last === first || (isDense(tensorAt(last).layout) && isDense(tensor.layout));
    const [output = null, last = null] =
      [...outputs].find(([name, at]) => hosts.get(name) === tensor.input && fits(at)) ?? [];
    if (output !== null) outputs.delete(output);
    // The caller's buffer holds bare elements, and only its own: a swap may leave another output in the Program's.
    const alone = [...program.outputs].every(([name, at]) => name === output || !uses.groupOf(first).includes(at));
    return [{ name: tensor.input!, tensor, first, last, output, direct: isBare(first) && alone }];
  });
  const rest = [...outputs].map(([name, last]): BoundOperand => {
    const tensor = plan.buffers.find((one) => one.tensor?.output === name)!.tensor!;
    const isGiven = (buffer: number): boolean => ['input', 'junk'].includes(tensorAt(buffer).start);
    return { name, tensor, first: null, last, output: name, direct: isBare(last) && !uses.groupOf(last).some(isGiven) };
  });
  return [...inputs, ...rest];
}

/** A word of what Assay starts such a buffer with, so that an export is run as it was verified. */
export function startingWord(plan: Plan, like: PlanTensor, start: 'poison' | 'junk', round = 0): number {
  const tensor = { ...like, structs: undefined, start, shape: [4], layout: denseLayout([4]) };
  const probe = { ...plan.buffers[0]!, bytes: elementBytes(tensor), tensor };
  const bytes = startingContents({ ...plan, buffers: [probe] }, new Map(), round)[0]!;
  return new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
}
