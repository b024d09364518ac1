// Which candidate an export is of. Whatever the tuner says, it is verified and sanitized here before it leaves.
import { counted } from '../base/count.ts';
import { isError, startOf, warning, type Diagnostic } from '../base/diagnostic.ts';
import { fail, failWith } from '../base/outcome.ts';
import type { Variant } from '../contract/kernel.ts';
import type { Candidates } from '../tune/candidates.ts';
import { reasonFor } from '../tune/results.ts';
import { checkSafety } from '../tune/safety.ts';
import type { Settled } from '../tune/session.ts';
import { idOf } from '../tune/space.ts';
import type { CandidateResult } from '../tune/types.ts';
import type { Candidate, Choice } from '../verify/candidate.ts';
import { placeMismatches } from '../verify/place.ts';
import type { Problem, Verified } from '../verify/problem.ts';
import { isRight } from '../verify/result.ts';
import type { Coverage } from '../verify/sanitized.ts';
import { nothingRan } from '../verify/select.ts';

/** How many combinations of each variant are tried in search of an untuned baseline. */
const MOST_TRIED = 32;

/** Its findings include the sanitizers' warnings. */
export interface Shipped extends Verified {
  coverage: Coverage;
  /** A warning for each variant with a candidate that was tried and failed. */
  passedOver: Diagnostic[];
}

type Failed = Pick<CandidateResult, 'id' | 'variant' | 'reason' | 'finding'>;

/** Without `coverage` unless it is right and safe. */
export async function verifyAndSanitize(
  problem: Problem,
  candidate: Candidate,
): Promise<Verified & { coverage?: Coverage }> {
  const verified = await problem.verify(candidate);
  if (!isRight(verified.verdict)) return verified;
  const { faults, warnings, coverage } = await checkSafety(problem, candidate);
  if (faults.length > 0) return { ...verified, verdict: 'fail', findings: faults };
  return { ...verified, findings: [...verified.findings, ...warnings], coverage };
}

function failAsWrong(problem: Problem, { candidate: { variant }, verdict, findings }: Verified, lead: string): never {
  if (verdict === 'skipped')
    failWith([nothingRan(`Nothing was exported: \`${variant.name}\` was skipped.`, findings[0])]);
  const { kernel, case: name } = problem.subject(variant);
  const message = `Nothing was exported: ${lead} on \`${name}\`. The verdict of \`${variant.name}\`, of \`${kernel}\`, is ${verdict}.`;
  const summary: Diagnostic = { ...problem.case.span, severity: 'error', code: 'not-right', message };
  return failWith([summary, ...findings]);
}

function passedOver({ variants }: Problem, failed: Failed[]): Diagnostic[] {
  return variants.flatMap(({ name, span }) => {
    const [first, ...others] = failed.filter(({ variant }) => variant === name);
    if (!first) return [];
    const more = others.length > 0 ? `, as did ${counted(others.length, 'other candidate')} of \`${name}\`` : '';
    const message = `\`${first.id}\` failed${more}, and was passed over. ${first.reason}`;
    return warning('passed-over', message, first.finding ?? span);
  });
}

/** A variant as a run has it, with the tune values that were set or chosen. */
export async function fixedChoice(problem: Problem, variant: Variant): Promise<Shipped> {
  const { coverage, ...verified } = await verifyAndSanitize(problem, problem.candidateOf(variant));
  if (!coverage) failAsWrong(problem, await placeMismatches(problem, verified), 'the chosen variant is not right');
  return { ...verified, coverage, passedOver: [] };
}

/** The first few of each variant, in the contract's order. */
export async function* firstChoices({ space }: Candidates): AsyncGenerator<Choice> {
  for (const family of space.families) {
    let left = MOST_TRIED;
    for await (const point of space.inOrder([family])) {
      if (!point || left-- === 0) break;
      yield point;
    }
  }
}

/** A search's winner; without a search the tuner has checked nothing, and this finds the first that is right. */
async function* choicesToTry({ decision, candidates }: Settled): AsyncGenerator<Choice> {
  if (decision.search || decision.source === 'chosen') return yield decision.winner!;
  yield* firstChoices(candidates);
}

export async function settledChoice(
  problem: Problem,
  settled: Settled | undefined,
  diagnostics: Diagnostic[],
): Promise<Shipped> {
  if (!settled?.decision.winner) {
    if (diagnostics.some(isError)) failWith(diagnostics);
    const why = diagnostics[0]?.message ?? 'The search was stopped before any candidate was found right.';
    fail('not-right', `Nothing was exported. ${why}`, diagnostics[0] ?? startOf(''));
  }
  const { candidates, decision } = settled;
  const failed: Failed[] = decision.candidates.filter(({ status }) => status === 'wrong' || status === 'error');
  let first: Verified | undefined;
  for await (const choice of choicesToTry(settled)) {
    const { coverage, ...verified } = await verifyAndSanitize(problem, candidates.candidateOf(choice));
    if (coverage) return { ...verified, coverage, passedOver: passedOver(problem, failed) };
    const finding = verified.findings.find(isError);
    if (finding) failed.push({ id: idOf(choice), variant: choice.variant, reason: reasonFor(finding), finding });
    if (!first || (first.verdict === 'skipped' && verified.verdict !== 'skipped')) first = verified;
    if (verified.findings.some(({ code }) => code === 'reference')) break;
  }
  return failAsWrong(problem, await placeMismatches(problem, first!), 'no candidate that was tried is right');
}
