// Which candidate an export is of. Whatever the tuner says, it is verified here before it leaves.
import { isError, startOf, type Diagnostic } from '../../base/diagnostic.ts';
import { need, refuse, refuseAll } from '../../base/outcome.ts';
import type { Variant } from '../../contract/kernel.ts';
import type { Planned } from '../../plan/planner.ts';
import type { Choice } from '../../tune/types.ts';
import { isRight } from '../result.ts';
import type { Heat } from '../select.ts';
import type { Settled } from '../tuning/session.ts';
import type { Verified, Verifier } from '../verifier.ts';

/** How many combinations of each variant are tried in search of an untuned baseline. */
const MOST_TRIED = 32;

export interface Chosen {
  variant: Variant;
  planned: Planned;
  verified: Verified;
}

function refuseWrong(
  { subject, case: one }: Heat,
  variant: Variant,
  { verdict, findings }: Verified,
  lead: string,
): never {
  const { kernel, case: name } = subject(variant);
  const message = `Nothing was exported: ${lead} on \`${name}\`. The verdict of \`${variant.name}\`, of \`${kernel}\`, is ${verdict}.`;
  const summary: Diagnostic = { ...one.span, severity: 'error', code: 'not-right', message };
  return refuseAll([summary, ...findings]);
}

/** The heat's only variant, with the tune values that were set. */
export async function fixedChoice(heat: Heat, verifier: Verifier): Promise<Chosen> {
  const variant = heat.variants[0]!;
  const verified = await verifier.verify(variant);
  if (!isRight(verified.verdict)) refuseWrong(heat, variant, verified, 'the chosen variant is not right');
  return { variant, planned: need(heat.plan(variant)), verified };
}

/** A search's winner; without a search the tuner has checked nothing, and this finds the first that is right. */
async function* hopefuls({ decision, roster }: Settled): AsyncGenerator<Choice> {
  if (decision.search) return yield decision.winner!;
  for (const family of roster.space.families) {
    let left = MOST_TRIED;
    for await (const point of roster.space.inOrder([family])) {
      if (!point || left-- === 0) break;
      yield point;
    }
  }
}

export async function settledChoice(
  heat: Heat,
  verifier: Verifier,
  settled: Settled | undefined,
  problems: Diagnostic[],
): Promise<Chosen> {
  if (!settled?.decision.winner) {
    if (problems.some(isError)) refuseAll(problems);
    const why = problems[0]?.message ?? 'The search was stopped before any candidate was found right.';
    refuse('not-right', `Nothing was exported. ${why}`, problems[0] ?? startOf(''));
  }
  const { roster } = settled;
  let first: [Variant, Verified] | undefined;
  for await (const choice of hopefuls(settled)) {
    const variant = roster.variantOf(choice);
    const verified = await roster.verifyIn(heat, verifier, choice);
    if (isRight(verified.verdict)) return { variant, planned: need(roster.plan(choice)), verified };
    if (!first || (first[1].verdict === 'skipped' && verified.verdict !== 'skipped')) first = [variant, verified];
    if (verified.findings.some(({ code }) => code === 'reference')) break;
  }
  return refuseWrong(heat, ...first!, 'no candidate that was tried is right');
}
