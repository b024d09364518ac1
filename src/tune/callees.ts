// A pipeline is tuned from the inside out: each kernel that it calls is decided first, alone and on the shapes bound
// to it, and those choices become part of the pipeline's key. A call that only a later candidate makes would need a
// search inside a search, so it runs untuned.
import type { Call } from '../plan/calls.ts';
import { combinationsOf } from '../plan/config.ts';
import type { Choice } from '../verify/candidate.ts';
import { callKey, Candidates } from './candidates.ts';
import { decisionScope } from './families.ts';

/** Past this many distinct calls, the rest run untuned. */
const MOST_CALLEES = 16;

/** The calls that leave a choice, of each variant's first candidate. */
async function calleesOf(candidates: Candidates): Promise<Map<string, Candidates>> {
  const { space, context, problem } = candidates;
  const calls: Call[] = [];
  for (const family of space.families) {
    const { value: first } = await space.inOrder([family]).next();
    const planned =
      first && decisionScope([candidates.variantOf(first)]) === 'pipeline' ? candidates.plan(first) : null;
    if (planned?.ok) calls.push(...planned.value.calls.filter(({ depth }) => depth === 1));
  }
  const callees = new Map<string, Candidates>();
  for (const { workload, variant, pinned } of calls) {
    const variants = workload.kernel.variants.filter(({ name }) => !pinned || name === variant);
    const callee = new Candidates(context, problem.on(workload, { variants }));
    if (callees.size < MOST_CALLEES && combinationsOf(callee.space.families) > 1)
      callees.set(callKey(workload, pinned ? variant : null), callee);
  }
  return callees;
}

/** `choose` gets each callee with its own calls settled, and the share of the whole budget that it may spend. */
export async function withCallees(
  candidates: Candidates,
  choose: (callee: Candidates, share: number) => Promise<Choice | null>,
  share = 1,
): Promise<Candidates> {
  if (decisionScope(candidates.variants) === 'kernel') return candidates;
  const callees = await calleesOf(candidates);
  const each = share / 2 / callees.size;
  const calls = new Map<string, Choice>();
  for (const [key, callee] of callees) {
    const settled = await withCallees(callee, choose, each);
    const choice = await choose(settled, decisionScope(callee.variants) === 'kernel' ? each : each / 2);
    for (const inner of settled.calls) calls.set(...inner);
    if (choice) calls.set(key, choice);
  }
  return new Candidates(candidates.context, candidates.problem, calls);
}
