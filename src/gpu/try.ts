// One try at executing a Plan from fresh buffers, within a budget of iterations.
import { elementBytes, usesOf, type Dispatch, type Plan } from '../plan/plan.ts';
import { BoundPlan, type Contents, type Pool } from './bound-plan.ts';
import type { Program, Programs } from './compile.ts';
import { Download } from './download.ts';
import { GuardState, type Stop } from './guard-state.ts';
import { launchChecker } from './limits.ts';
import { readTexels } from './texels.ts';

export interface TryBudget {
  /** For each guarded program, in each stretch. */
  charges: number;
  /** The dispatches in a stretch. Each stretch is a submit of its own. */
  length: number;
}

export interface Tried {
  /** Null where it was stopped, or its time ran out between two stretches. */
  contents: Contents | null;
  /** With the `loop_limit` of the kernel that was stopped. */
  stop: (Stop & { limit: number }) | null;
  seconds: number;
  /** Those of the last stretch. */
  stretchSeconds: number;
}

export class Try {
  private readonly states = new Map<Program, GuardState>();
  private readonly tried: Tried = { contents: null, stop: null, seconds: 0, stretchSeconds: 0 };
  private bound: BoundPlan | undefined;
  /** The first dispatch that has not been submitted. */
  private next = 0;

  constructor(
    private readonly pool: Pool,
    private readonly plan: Plan,
    private readonly programs: Programs,
    private readonly contents: Contents,
    private readonly budget: TryBudget,
  ) {}

  async run(allowedSeconds: number, signal: AbortSignal | undefined): Promise<Tried> {
    const { pool, plan, budget, tried } = this;
    const checkLaunch = launchChecker(plan, pool.device, allowedSeconds);
    for (const [index, dispatch] of plan.dispatches.entries()) {
      const startsStretch = index > 0 && index % budget.length === 0;
      if (!startsStretch && dispatch.indirect === undefined) continue;
      signal?.throwIfAborted();
      // No guard stops a launch that is too large, so an indirect one waits until its counts have been read and checked.
      let counts: GPUBuffer | undefined;
      await this.submitUpTo(index, (encoder, bound) => {
        if (dispatch.indirect !== undefined) counts = bound.copyCounts(pool, encoder, index);
        return async () => (counts ? counts.mapAsync(GPUMapMode.READ) : pool.device.gpu.queue.onSubmittedWorkDone());
      });
      if (tried.stop || (startsStretch && tried.seconds > allowedSeconds)) return tried;
      if (counts)
        checkLaunch({
          ...dispatch,
          workgroups: [...new Uint32Array(counts.getMappedRange())] as Dispatch['workgroups'],
        });
      if (!startsStretch) continue;
      for (const state of this.states.values()) state.charge(budget.charges);
      tried.stretchSeconds = 0;
    }

    const downloads = new Map<number, Download>();
    await this.submitUpTo(plan.dispatches.length, (encoder, { written }) => {
      for (const [index, buffer] of written)
        if (this.isOperand(index)) downloads.set(index, new Download(pool, buffer, encoder));
      return () => Promise.all([...downloads.values()].map((download) => download.ready()));
    });
    return tried.stop ? tried : { ...tried, contents: await this.readBack(downloads) };
  }

  private isOperand(index: number): boolean {
    const { input, output } = this.plan.buffers[index]!.tensor!;
    return input !== null || output !== null;
  }

  private bind(): BoundPlan {
    const { pool, plan, programs, contents, budget, states } = this;
    for (const program of programs.values())
      if (program.guard) states.set(program, new GuardState(pool, program.guard, budget.charges));
    return new BoundPlan(pool, plan, programs, contents, { stateOf: (program) => states.get(program)!.resource });
  }

  /** `copyOut` adds to the commands, and gives what waits for its copies. */
  private submitUpTo(
    end: number,
    copyOut: (encoder: GPUCommandEncoder, bound: BoundPlan) => () => Promise<unknown>,
  ): Promise<void> {
    const { pool, plan, programs, states, tried } = this;
    const { gpu } = pool.device;
    return pool.device.watchSubmit(plan.span, async () => {
      const bound = (this.bound ??= this.bind());
      const encoder = gpu.createCommandEncoder();
      const pass = encoder.beginComputePass();
      bound.encode(pass, 1, { start: this.next, end });
      pass.end();
      this.next = end;
      const ready = copyOut(encoder, bound);
      for (const state of states.values()) state.copyOut(encoder);
      const started = performance.now();
      gpu.queue.submit([encoder.finish()]);
      await Promise.all([ready(), ...[...states.values()].map(({ staging }) => staging.mapAsync(GPUMapMode.READ))]);
      const seconds = (performance.now() - started) / 1000;
      tried.seconds += seconds;
      tried.stretchSeconds += seconds;
      for (const [index, program] of programs) {
        const stop = states.get(program)?.stop();
        if (stop) tried.stop ??= { ...stop, limit: plan.origins[index]!.loopLimit };
      }
    });
  }

  private async readBack(downloads: Map<number, Download>): Promise<Contents> {
    const { plan } = this;
    const { device } = this.pool;
    const after = [...this.contents];
    for (const [index, download] of downloads) {
      const { head, tensor } = plan.buffers[index]!;
      after[index] = await download.read(head.length, elementBytes(tensor!));
    }
    for (const [index, { copies }] of this.bound!.textures) {
      if (!usesOf(plan, index).written || !this.isOperand(index)) continue;
      after[index] = new Uint8Array(await device.watchSubmit(plan.span, () => readTexels(device.gpu, copies[0]!)));
    }
    return after;
  }
}
