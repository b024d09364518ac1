// Simulates one Plan on one set of data again and again, within one budget, and compares what each trial leaves.
import { formatNumber } from '../../base/count.ts';
import { captureAsync, type Outcome } from '../../base/outcome.ts';
import type { Contents } from '../../gpu/bound-plan.ts';
import type { Plan } from '../../plan/plan.ts';
import { skip } from '../../plan/workload.ts';
import { projection } from '../../simulator/backend.ts';
import type { Listener } from '../../simulator/listener.ts';
import { simulate, type Budget, type SimulateOptions } from '../../simulator/simulate.ts';
import { formatValue } from '../../tensor/dtype.ts';
import { isPaddingMember } from '../../tensor/struct.ts';
import type { Values } from '../../tensor/values.ts';
import { elementName, UNWRITTEN, type OutputView } from '../compare.ts';
import { outputsOf, valuesOf } from '../outputs.ts';
import type { Arrays } from '../test-data.ts';
import { verifyExecution, type Expectation } from '../verdict.ts';

/** In scalar operations. */
export const WORK = {
  /** For the first simulation of a case, and for all of them. */
  first: 2 ** 27,
  case: 2 ** 28,
  /** A later one may take `again` times the first's and `more`, since threads that contend or wait for an atomic try again. */
  again: 4,
  more: 2 ** 23,
  /** A variant's written cases share this, and so do the new shapes among its generated ones. */
  variant: 2 ** 28,
  /** For the generated cases that repeat a shape with other values. */
  values: 2 ** 26,
  /** What a case gets once a shared budget is spent. */
  least: 2 ** 21,
};

/** What WGSL leaves to the GPU. */
export type Setting = Pick<SimulateOptions, 'schedule' | 'subgroupSize'>;

export interface TrialOptions {
  /** What the adapter's outputs are held to. An output that has no right values must match `first`, the first simulation's. */
  expect(first: Arrays<Values>): Promise<Expectation>;
  /** Shared with other cases. */
  budget?: Budget;
  /** Multiplies the work that this case may take. */
  patience?: number;
  signal?: AbortSignal;
}

/** Such as "`out[3]` is 5, where 7 is expected". */
function elementText({ name, dtype, shape, got, want, status }: OutputView, index: number): string {
  const element = `\`${elementName(name, index, shape)}\``;
  if (status[index] === UNWRITTEN) return `${element} is never written`;
  return `${element} is ${formatValue(got[index]!, dtype)}, where ${formatValue(want![index]!, dtype)} is expected`;
}

/** Of the worst element of the first output that is wrong, if any is. */
export function wrongText(views: OutputView[]): string | undefined {
  const wrong = views.find(({ worst }) => worst !== null);
  return wrong ? elementText(wrong, wrong.worst!) : views[0]?.violation;
}

/** The first element that is wrong in `views`, should be finite, and is not as it is in `others`, or else a new violation. */
export function changeText(views: OutputView[], others: OutputView[]): string | undefined {
  for (const [output, view] of views.entries()) {
    const { got, want, status } = view;
    const was = others[output]!.got;
    const anywhere = view.rows && view.worst !== null && new Set(was);
    const isAsItWas = (i: number): boolean => (anywhere ? anywhere.has(got[i]!) : Object.is(got[i], was[i]));
    const index = status.findIndex((wrong, i) => wrong !== 0 && Number.isFinite(want?.[i] ?? 0) && !isAsItWas(i));
    if (index >= 0) return elementText(view, index);
  }
  return others[0]?.violation ? undefined : views[0]?.violation;
}

function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

export class Trials {
  private left: number;
  /** The work of the first simulation. */
  private cost?: number;
  private first?: { after: Contents; expectation: Expectation; views: OutputView[] };

  constructor(
    readonly plan: Plan,
    private readonly contents: Contents,
    private readonly options: TrialOptions,
  ) {
    const { budget, patience = 1 } = options;
    this.left = Math.max(WORK.least, Math.min(patience * WORK.case, budget?.left ?? Infinity));
  }

  /** The outputs, compared with what is expected. It fails as `simulate` does. */
  run(setting: Setting, listeners: Listener[]): Promise<Outcome<OutputView[]>> {
    return captureAsync(async () => this.compare(await this.simulate(setting, listeners)));
  }

  private async simulate(setting: Setting, listeners: Listener[]): Promise<Contents> {
    const { plan, cost, options } = this;
    const { signal, patience = 1 } = options;
    if (cost !== undefined && this.left < cost) {
      const each = `Each simulation of this case takes about ${formatNumber(cost)} operations`;
      skip('not-simulated', `${each}, and the budget has no room for another. Use a smaller case.`, plan.span);
    }
    const allowed = Math.min(this.left, cost === undefined ? patience * WORK.first : WORK.again * cost + WORK.more);
    const budget = { left: allowed };
    const giveUp = (): never => {
      const message = `This case is past the sanitizers' budget of ${formatNumber(allowed)} operations. Use a smaller one.`;
      return skip('not-simulated', message, plan.span);
    };
    // Later schedules run workgroups at once, so the first to end says nothing of the rest.
    const all = cost === undefined ? [...listeners, projection(plan, budget, giveUp)] : listeners;
    try {
      return await simulate(plan, this.contents, { ...setting, listeners: all, budget, signal });
    } finally {
      const spent = allowed - Math.max(0, budget.left);
      this.cost ??= spent;
      this.left -= spent;
      if (options.budget) options.budget.left -= spent;
    }
  }

  private async compare(after: Contents): Promise<OutputView[]> {
    const { plan, first, options } = this;
    const outputs = outputsOf(plan);
    if (first && outputs.every(({ index }) => sameBytes(after[index]!, first.after[index]!))) return first.views;
    const meant = outputs.filter(({ name }) => !isPaddingMember(name));
    const expectation =
      first?.expectation ??
      (await options.expect(new Map(meant.map((output) => [output.name, valuesOf(output, after)]))));
    const { views } = await verifyExecution({ before: this.contents, after }, expectation);
    this.first ??= { after, expectation, views };
    return views;
  }
}
