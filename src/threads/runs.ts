// Simulates a Plan in pieces, so that the dispatches before one are simulated once however often that one is.
import { captureAsync } from '../base/outcome.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import type { Dispatch, Plan } from '../plan/plan.ts';
import { BUDGETS, SimulatorBackend } from '../simulator/backend.ts';
import type { Listener } from '../simulator/listener.ts';
import type { SimulateOptions } from '../simulator/simulate.ts';
import type { Context } from '../verify/problem.ts';

/** What may differ between two executions of a Plan on the same inputs. */
export interface Conditions extends Pick<SimulateOptions, 'schedule' | 'subgroupSize'> {
  /** Which junk an output starts with. */
  poison?: number;
}

export type Tools = Pick<SimulateOptions, 'listeners' | 'dataflow'>;

/** A listener throws it once it has seen all that it needs. */
export class Enough extends Error {}

export function groupCountOf({ workgroups: [x, y, z] }: Dispatch): number {
  return x * y * z;
}

export class Runs {
  /** Whoever looks at a thread has asked to, even where the page does so again by itself after an edit. */
  private readonly backend = new SimulatorBackend(BUDGETS.asked);

  constructor(
    readonly plan: Plan,
    private readonly context: Pick<Context, 'signal'>,
    readonly conditions: Conditions = {},
  ) {}

  /** Fails on a shader that is not valid, or that the simulator cannot run. */
  check(): void {
    this.backend.check(this.plan);
  }

  /** The dispatches up to `end`, which is not among them. */
  async before(end: number, contents: Contents, tools: Tools = {}): Promise<Contents> {
    return end === 0 ? contents : this.simulate(this.plan.dispatches.slice(0, end), contents, tools);
  }

  /** One dispatch, or only the workgroups in `groups`. Null where a listener has had enough. */
  async only(dispatch: number, contents: Contents, tools: Tools, groups?: number[]): Promise<Contents | null> {
    // Those before it launch nothing, and keep its index what it is.
    const dispatches = this.plan.dispatches
      .slice(0, dispatch + 1)
      .map((one, index): Dispatch =>
        index < dispatch ? { ...one, workgroups: [0, 1, 1], indirect: undefined, move: undefined } : one,
      );
    const only = groups && ((index: number): number[] => (index === dispatch ? groups : []));
    try {
      return await this.simulate(dispatches, contents, { ...tools, only });
    } catch (thrown) {
      if (thrown instanceof Enough) return null;
      throw thrown;
    }
  }

  private simulate(dispatches: Dispatch[], contents: Contents, options: Partial<SimulateOptions>): Promise<Contents> {
    const { schedule, subgroupSize = this.plan.subgroupSizes?.[0] } = this.conditions;
    const { signal } = this.context;
    return this.backend.simulate({ ...this.plan, dispatches }, contents, {
      ...options,
      schedule,
      subgroupSize,
      signal,
    });
  }
}

/** The Plan with the workgroups that its indirect dispatches launch on these contents. One that is never reached has none. */
export async function withCounts(
  plan: Plan,
  context: Pick<Context, 'signal'>,
  contents: () => Contents,
): Promise<Plan> {
  const last = plan.dispatches.findLastIndex(({ indirect }) => indirect !== undefined);
  if (last < 0) return plan;
  const dispatches = plan.dispatches.map((one): Dispatch =>
    one.indirect === undefined ? one : { ...one, workgroups: [0, 1, 1] },
  );
  const listener: Listener = {
    startDispatch({ dispatch, workgroups }) {
      dispatches[dispatch] = { ...dispatches[dispatch]!, workgroups: workgroups as Dispatch['workgroups'] };
      if (dispatch === last) throw new Enough();
    },
  };
  // What stops the simulation stops the next one too, which reports it.
  await captureAsync(() => new Runs(plan, context).before(last + 1, contents(), { listeners: [listener] })).catch(
    (thrown: unknown) => {
      if (!(thrown instanceof Enough)) throw thrown;
    },
  );
  return { ...plan, dispatches };
}
