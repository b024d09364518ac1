// A verdict puts a mismatch at the output's last store in the text. This moves it to the store that wrote the worst
// element, and names its cause, by simulating the execution that failed. So it is done only for results that are shown.
import { error, withoutVia, type Diagnostic, type Span } from '../base/diagnostic.ts';
import { captureAsync, unwrap } from '../base/outcome.ts';
import type { Plan } from '../plan/plan.ts';
import type { Workload } from '../plan/workload.ts';
import { SimulatorBackend } from '../simulator/backend.ts';
import { Writers } from '../simulator/writers.ts';
import { addressesOf } from '../tensor/strided.ts';
import { candidateLike } from './candidate.ts';
import { causeOf } from './causes.ts';
import type { OutputView } from './compare.ts';
import { Faults } from './faults.ts';
import { bufferLayoutOf, outputsOf, valuesOf } from './outputs.ts';
import { startingContents } from './poison.ts';
import type { Problem, Verified } from './problem.ts';
import { expectedIn } from './rows.ts';
import { verifyExecution, type Buffers } from './verdict.ts';

/** The operations of one simulation, and how many smaller cases are tried where it takes more. */
const PLACING = { live: { budget: 2 ** 24, cases: 1 }, asked: { budget: 2 ** 26, cases: 3 } };

interface Placement extends Pick<Diagnostic, 'cause' | 'threads'> {
  store: Span;
  /** The name of the smaller case that it comes from. */
  from?: string;
}

/** By output. */
type Placements = Map<string, Placement>;

/** A verdict that is reused has the very same views, so this lasts as long as the verdict does. */
const known = new WeakMap<OutputView[], Placements>();

const isMismatch = ({ code }: Diagnostic): boolean => code === 'mismatch';

/** Where rows come in any order, the simulator's wrong elements are not where the adapter's are. */
async function viewsToPlace(
  problem: Problem,
  verified: Verified,
  plan: Plan,
  simulated: Buffers,
): Promise<OutputView[]> {
  const { views, candidate } = verified;
  if (!views.some(({ rows }) => rows)) return views;
  const expectation = await problem.expectationOf(verified.plan!, expectedIn(views), candidate.variant.precision);
  const own = await verifyExecution(simulated, { ...expectation, plan, property: null });
  return views.map((view) => (view.rows ? own.views.find(({ name }) => name === view.name)! : view));
}

/** Fails where the simulator cannot finish. */
async function simulatePlacements(problem: Problem, verified: Verified, budget: number): Promise<Placements> {
  const { devices, signal } = problem.context;
  const { plan } = unwrap(problem.plan(verified.candidate, { withMarks: true }));
  const simulator = new SimulatorBackend(budget);
  simulator.checkBulk(plan);
  const writers = new Writers(plan);
  const faults = new Faults(plan);
  const adapter = verified.simulated ? null : await devices.current();
  await problem.testData.generate();
  const contents = startingContents(plan, problem.testData.inputs(), verified.round ?? 0);
  const after = await simulator.simulate(plan, contents, {
    listeners: [writers, faults],
    dataflow: faults,
    signal,
    ...(adapter && { subgroupSize: adapter.subgroupSizes[0] }),
  });

  const placements: Placements = new Map();
  const views = await viewsToPlace(problem, verified, plan, { before: contents, after });
  for (const output of outputsOf(plan)) {
    const view = views.find(({ name }) => name === output.name)!;
    if (!verified.findings.some((one) => isMismatch(one) && one.element?.output === output.name)) continue;
    const addresses = addressesOf(bufferLayoutOf(plan, output));
    const writer = view.worst !== null && writers.writerOf(output.index, addresses[view.worst]!);
    if (!writer) continue;
    const cause = causeOf(view, faults.behind(output), valuesOf(output, after)[view.worst!]!);
    const threads = [{ dispatch: writer.launch.dispatch, thread: writer.thread }];
    placements.set(output.name, { store: writer.site.span, threads, ...(cause && { cause }) });
  }
  return placements;
}

async function findPlacements(problem: Problem, verified: Verified, smaller: Iterable<Workload>): Promise<Placements> {
  const { budget, cases } = PLACING[problem.context.live ? 'live' : 'asked'];
  const own = await captureAsync(() => simulatePlacements(problem, verified, budget));
  if (own.ok) return own.value;

  const candidate = candidateLike(verified.candidate.variant, unwrap(problem.plan(verified.candidate)));
  let tried = 0;
  for (const workload of smaller) {
    const small = problem.on(workload).with({ verdicts: undefined });
    const again = await small.verify(candidate);
    const found =
      again.findings.some(isMismatch) && (await captureAsync(() => simulatePlacements(small, again, budget)));
    if (found && found.ok) {
      const from = workload.case.name;
      // Its threads are not those of the case itself.
      return new Map([...found.value].map(([name, { store, cause }]) => [name, { store, cause, from }]));
    }
    if (++tried === cases) break;
  }
  return new Map();
}

function moved(finding: Diagnostic, { store, cause, threads, from }: Placement): Diagnostic {
  const elsewhere = store.file !== finding.file || store.line !== finding.line;
  const note =
    from && elsewhere ? ` This store wrote the worst element of \`${from}\`, a smaller case that fails too.` : '';
  // The lines after the first tell how the other store's code came to be.
  const [sentences] = finding.message.split('\n');
  return {
    ...finding,
    ...error(finding.code, sentences + note, store),
    ...(threads && { threads }),
    ...(cause && {
      cause: from
        ? { ...withoutVia(cause), message: `${cause.message} This is on the smaller case \`${from}\`.` }
        : cause,
    }),
  };
}

/** `smaller` has cases to stand in for one that is past the budget. A mismatch that cannot be placed stays as it is. */
export async function placeMismatches<V extends Verified>(
  problem: Problem,
  verified: V,
  smaller: Iterable<Workload> = [],
): Promise<V> {
  const { findings, views } = verified;
  if (!findings.some(isMismatch) || views.length === 0) return verified;
  if (!known.has(views)) {
    const found = await captureAsync(() => findPlacements(problem, verified, smaller));
    known.set(views, found.ok ? found.value : new Map());
  }
  const placementOf = (finding: Diagnostic | undefined): Placement | undefined =>
    finding?.element && isMismatch(finding) ? known.get(views)!.get(finding.element.output) : undefined;
  const placed = findings.map((finding) => {
    const own = placementOf(finding);
    if (own) return moved(finding, own);
    // It stands where the first error does.
    const first = finding.code === 'layout-claim' && placementOf(findings.find((one) => one !== finding));
    return first ? { ...finding, ...withoutVia(first.store) } : finding;
  });
  return { ...verified, findings: placed };
}
