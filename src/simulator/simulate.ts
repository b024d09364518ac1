// Executes a Plan on the CPU.
import { formatNumber } from '../base/count.ts';
import { getOrInsert } from '../base/maps.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import { checkSizes } from '../gpu/limits.ts';
import { elementBytes, threadsOf, usesOf, type Dispatch, type Plan } from '../plan/plan.ts';
import { skip } from '../plan/workload.ts';
import { textureSizeOf } from '../tensor/texture.ts';
import type { Shader } from '../wgsl/lower.ts';
import { freeUses } from '../wgsl/sema/scope.ts';
import { nodesIn } from '../wgsl/syntax/tree.ts';
import { programOf } from './compile/compile.ts';
import { sourceOf } from './compile/source.ts';
import { LEAST_THREAD_WORK, LIMITS } from './limits.ts';
import { MAX_RESIDENT, type Dataflow, type Launch, type Listener } from './listener.ts';
import { Machine, type Lengths } from './machine.ts';
import { Memory } from './memory.ts';
import type { Build, Program } from './program.ts';
import { Choices, type Schedule } from './schedule.ts';
import { Scheduler, type Residence } from './scheduler.ts';
import { isCollective } from './subgroups.ts';

/** The operations between two looks at the clock. */
const FUEL = 2 ** 15;
/** Other tasks get a turn after this long. */
const SLICE_MS = 8;
/** The private memory of all threads that are under way. */
const MAX_PRIVATE_BYTES = 2 ** 28;

/** Work is counted in scalar operations, and `left` goes down as it is done, so that simulations can share a budget. */
export interface Budget {
  left: number;
}

export interface SimulateOptions {
  /** By default forwards. */
  schedule?: Schedule;
  /** A power of two from 4 to 128, and by default 32. A subgroup is a run of `local_invocation_index`. */
  subgroupSize?: number;
  listeners?: Listener[];
  dataflow?: Dataflow;
  /** Which workgroups of a dispatch to run, where not all. */
  only?(dispatch: number): number[] | undefined;
  budget: Budget;
  signal?: AbortSignal;
}

/** What a shader's result may depend on, beside its inputs. */
export interface Dependences {
  atomics: boolean;
  compareExchange: boolean;
  subgroups: boolean;
}

/** The built-in functions and values that it names. */
function builtinsIn(shader: Shader): string[] {
  const { module } = sourceOf(shader);
  const values = nodesIn(module, 'attribute').flatMap(({ name, args }) => (name === 'builtin' ? args : []));
  return [...freeUses(module).map(({ name }) => name), ...values].flatMap((one) => ('name' in one ? one.name : []));
}

export function dependencesOf(plan: Plan): Dependences {
  const names = plan.shaders.flatMap(builtinsIn);
  return {
    atomics: names.some((name) => /^atomic[A-Z]/.test(name)),
    compareExchange: names.includes('atomicCompareExchangeWeak'),
    subgroups: names.some((name) => isCollective(name) || /^(subgroup_|num_subgroups)/.test(name)),
  };
}

/** When other tasks last had a turn. Many short simulations in a row must give way too. */
let gaveWay = 0;

/** A message comes back at once, where a browser holds a timer back by 4 ms. */
async function giveWay(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
  gaveWay = performance.now();
}

function lengthsOf(plan: Plan, { shader, bound }: Dispatch): Lengths[] {
  return plan.shaders[shader]!.bindings.map((binding, i) => {
    if (binding.kind !== 'storage' || binding.elements.kind !== 'array') return { length: 0, extent: 0 };
    const { buffer, bytes } = bound[i]!;
    const { head, stride, elements, lead = 0, texture } = binding;
    if (texture) {
      const [width, height, depth] = textureSizeOf(texture.format, plan.buffers[buffer]!.tensor!.shape);
      return { length: 0, extent: 0, width, height, depth };
    }
    const length = elements.count ?? Math.floor((bytes - head.size - lead) / stride);
    const held = elementBytes(plan.buffers[buffer]!.tensor!) - lead;
    return { length, extent: Math.min(length, Math.ceil(held / stride)) };
  });
}

class Simulation {
  private readonly listeners: Listener[];
  private readonly build: Build;
  /** Of the running dispatch. */
  private choices!: Choices;
  private readonly machine: Machine;
  private readonly buffers: Memory[];
  private readonly residences = new Map<Program, Residence & { own: Memory }>();
  private readonly whole: number;
  /** The Machine's fuel when the budget was last brought up to date. */
  private settled = 0;

  constructor(
    private readonly plan: Plan,
    private readonly contents: Contents,
    private readonly options: SimulateOptions,
  ) {
    const { listeners = [], dataflow, subgroupSize = 32 } = options;
    const listened = listeners.some(({ access, accessAt, wait }) => access ?? accessAt ?? wait);
    this.listeners = listeners;
    this.build = dataflow || listeners.some(({ step }) => step) ? 'traced' : listened ? 'listened' : 'plain';
    const failsSpuriously = (): boolean => this.choices.failsSpuriously();
    this.machine = new Machine({ listeners, dataflow, subgroupSize, failsSpuriously });
    this.whole = options.budget.left;
    this.buffers = plan.buffers.map(({ bytes, head }, index) => {
      const memory = new Memory(bytes, this.build === 'traced');
      memory.bytes.set(head);
      memory.bytes.set(contents[index] ?? [], head.length);
      return memory;
    });
  }

  async run(): Promise<Contents> {
    const { plan, machine } = this;
    const { budget, signal } = this.options;
    const programs = plan.dispatches.map(({ shader }) => programOf(plan.shaders[shader]!, this.build));
    for (const [index, program] of programs.entries()) {
      const scheduler = this.start(index, program);
      for (let ended = false; !ended;) {
        if (performance.now() - gaveWay > SLICE_MS) await giveWay();
        signal?.throwIfAborted();
        machine.fuel = this.settled = Math.min(FUEL, budget.left) | 0;
        try {
          ended = scheduler.run();
        } finally {
          this.settle();
        }
        if (budget.left >= 0) continue;
        const message = `This case is past the simulator's budget of ${formatNumber(this.whole)} operations.`;
        skip('not-simulated', `${message} Use a smaller case.`, plan.span);
      }
    }
    return plan.buffers.map(({ head, tensor }, index) => {
      if (!tensor || !usesOf(plan, index).written) return this.contents[index]!;
      return this.buffers[index]!.bytes.slice(head.length, head.length + elementBytes(tensor));
    });
  }

  private settle(): void {
    this.options.budget.left -= this.settled - this.machine.fuel;
    this.settled = this.machine.fuel;
  }

  private start(index: number, program: Program): Scheduler {
    const { plan, machine, listeners } = this;
    const choices = (this.choices = new Choices(this.options.schedule ?? { order: 'forwards' }, index));
    const dispatch = plan.dispatches[index]!;
    const workgroups = this.workgroupsOf(dispatch);
    const { tables, size, constants } = program;
    const groupSize = size.reduce((count, extent) => count * extent);
    const residence = getOrInsert(this.residences, program, () => this.reside(program, groupSize, dispatch));
    const bound = dispatch.bound.map(({ buffer }) => this.buffers[buffer]!);
    const memories = [residence.shared, residence.own, constants, ...bound];
    machine.startDispatch(tables, memories, lengthsOf(plan, dispatch), workgroups);
    const buffers = this.buffers.map(({ bytes }) => bytes);
    const launch: Launch = { plan, dispatch: index, sites: tables, workgroups, size, groupSize, buffers };
    for (const listener of listeners) listener.startDispatch?.(launch);
    machine.listen();
    const only = this.options.only?.(index);
    return new Scheduler(machine, {
      launch,
      program,
      residence,
      listeners,
      choices,
      only,
      settle: () => this.settle(),
    });
  }

  /** An indirect dispatch's counts have met no limit so far. */
  private workgroupsOf(dispatch: Dispatch): Dispatch['workgroups'] {
    const { plan } = this;
    const { indirect } = dispatch;
    if (indirect === undefined) return dispatch.workgroups;
    const first = plan.buffers[indirect]!.head.length / 4;
    const workgroups = [...this.buffers[indirect]!.words.subarray(first, first + 3)] as Dispatch['workgroups'];
    const known = { ...dispatch, workgroups };
    checkSizes({ ...plan, dispatches: [known] }, LIMITS, 'the simulator');
    const threads = threadsOf(plan, known);
    if (!this.options.only && threads * LEAST_THREAD_WORK > this.options.budget.left) {
      const message = `This launches ${formatNumber(threads)} threads, which is past the simulator's budget.`;
      skip('not-simulated', `${message} Use a smaller case.`, dispatch.span);
    }
    return workgroups;
  }

  private reside(
    { bytes, synchronizes, meets }: Program,
    groupSize: number,
    { shader }: Dispatch,
  ): Residence & { own: Memory } {
    const ownBytes = bytes.private * (synchronizes ? groupSize : 1);
    const slots = Math.min(meets ? MAX_RESIDENT : 1, Math.floor(MAX_PRIVATE_BYTES / ownBytes));
    if (slots === 0)
      skip(
        'not-simulated',
        "The arrays of a workgroup's threads are too large for the simulator.",
        this.plan.shaders[shader]!.span,
      );
    const tagged = this.build === 'traced';
    return {
      slots,
      groups: [],
      shared: new Memory(slots * bytes.workgroup, tagged),
      own: new Memory(slots * ownBytes, tagged),
    };
  }
}

/**
 * What the buffers hold afterwards, as `gpu/execute.ts` gives it, but for scratch too. It fails with the error `loop-limit`
 * as a GPU does. It fails with a warning, `not-simulated`, past the budget, on WGSL that it cannot run, and where
 * workgroups wait for more others than can run at once. It gives way to other tasks every few milliseconds.
 */
export async function simulate(plan: Plan, contents: Contents, options: SimulateOptions): Promise<Contents> {
  return new Simulation(plan, contents, options).run();
}
