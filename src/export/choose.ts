// Which candidate an export is of. Whatever the tuner says, it is verified and sanitized here before it leaves.
import { counted } from '../base/count.ts';
import { isError, startOf, warning, type Diagnostic } from '../base/diagnostic.ts';
import { fail, failWith, unwrap, type Outcome } from '../base/outcome.ts';
import type { Variant } from '../contract/kernel.ts';
import { isRight } from '../engine/result.ts';
import { nothingRan, type Problem } from '../engine/select.ts';
import type { Planned } from '../plan/planner.ts';
import { reasonFor } from '../tune/results.ts';
import type { Safety } from '../tune/safety.ts';
import type { Settled } from '../tune/session.ts';
import { idOf } from '../tune/space.ts';
import type { Candidate, Choice, Coverage } from '../tune/types.ts';
import type { Verified, Verifier } from '../verify/verifier.ts';

/** How many combinations of each variant are tried in search of an untuned baseline. */
const MOST_TRIED = 32;

export interface Chosen {
  variant: Variant;
  planned: Planned;
  /** With the sanitizers' warnings. */
  verified: Verified;
  coverage: Coverage;
  /** A warning for each variant with a candidate that was tried and failed. */
  passedOver: Diagnostic[];
}

/** What an export checks its candidates with. */
export interface Gate {
  problem: Problem;
  verifier: Verifier;
  sanitize(variant: Variant, planned: Planned): Promise<Safety>;
}

type Failed = Pick<Candidate, 'id' | 'variant' | 'reason' | 'finding'>;

/** Without `coverage` unless it is right and safe. */
async function sanitized(
  { sanitize }: Gate,
  variant: Variant,
  planned: Outcome<Planned>,
  verified: Verified,
): Promise<{ verified: Verified; coverage?: Coverage }> {
  if (!isRight(verified.verdict)) return { verified };
  const { faults, warnings, coverage } = await sanitize(variant, unwrap(planned));
  if (faults.length > 0) return { verified: { ...verified, verdict: 'fail', findings: faults } };
  return { verified: { ...verified, findings: [...verified.findings, ...warnings] }, coverage };
}

function failAsWrong(
  { subject, case: one }: Problem,
  variant: Variant,
  { verdict, findings }: Verified,
  lead: string,
): never {
  if (verdict === 'skipped')
    failWith([nothingRan(`Nothing was exported: \`${variant.name}\` was skipped.`, findings[0])]);
  const { kernel, case: name } = subject(variant);
  const message = `Nothing was exported: ${lead} on \`${name}\`. The verdict of \`${variant.name}\`, of \`${kernel}\`, is ${verdict}.`;
  const summary: Diagnostic = { ...one.span, severity: 'error', code: 'not-right', message };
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
export async function fixedChoice(gate: Gate, variant: Variant): Promise<Chosen> {
  const { problem, verifier } = gate;
  const planned = problem.plan(variant);
  const { verified, coverage } = await sanitized(gate, variant, planned, await verifier.verify(variant));
  if (!coverage) failAsWrong(problem, variant, verified, 'the chosen variant is not right');
  return { variant, planned: unwrap(planned), verified, coverage, passedOver: [] };
}

/** A search's winner; without a search the tuner has checked nothing, and this finds the first that is right. */
async function* hopefuls({ decision, candidates }: Settled): AsyncGenerator<Choice> {
  if (decision.search || decision.source === 'chosen') return yield decision.winner!;
  for (const family of candidates.space.families) {
    let left = MOST_TRIED;
    for await (const point of candidates.space.inOrder([family])) {
      if (!point || left-- === 0) break;
      yield point;
    }
  }
}

export async function settledChoice(
  gate: Gate,
  settled: Settled | undefined,
  diagnostics: Diagnostic[],
): Promise<Chosen> {
  if (!settled?.decision.winner) {
    if (diagnostics.some(isError)) failWith(diagnostics);
    const why = diagnostics[0]?.message ?? 'The search was stopped before any candidate was found right.';
    fail('not-right', `Nothing was exported. ${why}`, diagnostics[0] ?? startOf(''));
  }
  const { problem, verifier } = gate;
  const { candidates, decision } = settled;
  const failed: Failed[] = decision.candidates.filter(({ status }) => status === 'wrong' || status === 'error');
  let first: [Variant, Verified] | undefined;
  for await (const choice of hopefuls(settled)) {
    const variant = candidates.variantOf(choice);
    const planned = candidates.plan(choice);
    const { verified, coverage } = await sanitized(
      gate,
      variant,
      planned,
      await candidates.verifyIn(problem, verifier, choice),
    );
    if (coverage)
      return { variant, planned: unwrap(planned), verified, coverage, passedOver: passedOver(problem, failed) };
    const finding = verified.findings.find(isError);
    if (finding) failed.push({ id: idOf(choice), variant: variant.name, reason: reasonFor(finding), finding });
    if (!first || (first[1].verdict === 'skipped' && verified.verdict !== 'skipped')) first = [variant, verified];
    if (verified.findings.some(({ code }) => code === 'reference')) break;
  }
  return failAsWrong(problem, ...first!, 'no candidate that was tried is right');
}
