// What `check` does to one execution, beyond its verdict: sanitizers, repeated runs, and the same values laid out densely.
import { error, isError, warning, type Diagnostic } from '../base/diagnostic.ts';
import { capture, captureAsync, unwrap } from '../base/outcome.ts';
import { listed } from '../base/suggest.ts';
import type { Data, Variant } from '../contract/kernel.ts';
import type { Plan } from '../plan/plan.ts';
import { receivedBy, workloadOf, type Tensor, type Workload } from '../plan/workload.ts';
import type { Budget } from '../simulator/simulate.ts';
import { decode } from '../tensor/dtype.ts';
import { isDense, overlaps } from '../tensor/layout.ts';
import type { Problem, Verified, VerifyOptions } from '../verify/problem.ts';
import { findNondeterminism } from '../verify/repeat.ts';
import { isRight } from '../verify/result.ts';
import { rowRulesOf } from '../verify/rows.ts';
import { notSanitized } from '../verify/sanitize.ts';
import type { Sanitized } from '../verify/sanitized.ts';
import { bulkOf, MOST_SANITIZED } from './fit.ts';

export interface CheckedCase extends Verified {
  /** Null where the kernel did not run. */
  sanitized: Sanitized | null;
  strided: boolean;
  repeated: boolean;
}

interface CaseOptions extends VerifyOptions {
  /** A case that has failed already is not sanitized. */
  bail?: boolean;
  /** It is not run again to test `determinism`. */
  once?: boolean;
  /** The sanitizers' work, where it is shared with other cases. */
  budget?: Budget;
}

const RUNS = { plain: 3, atomics: 12 };

const hasAtomics = ({ shaders }: Plan): boolean => shaders.some(({ wgsl }) => wgsl.includes('atomic'));

/** It has the very elements that the kernel saw, which a stride of 0 makes fewer. */
function denseWorkload({ kernel, key, case: strided, testData }: Problem): Workload {
  const seen = testData.workload.inputs
    .filter(({ layout }) => overlaps(layout))
    .map(({ name, dtype, span }): [string, Data] => [
      name,
      { kind: 'values', values: [...decode(dtype, testData.inputs().get(name)!)], span },
    ]);
  return workloadOf(kernel, { ...strided, inputs: new Map([...strided.inputs, ...seen]), placements: new Map() }, key);
}

async function passesDense(problem: Problem, { candidate }: Verified, options: CaseOptions): Promise<boolean> {
  const workload = capture(() => denseWorkload(problem));
  if (!workload.ok) return false;
  const dense = problem.on(workload.value);
  const verified = await dense.verify(candidate, { ...options, anyReference: true });
  return isRight((await checkCase(dense, verified, options)).verdict);
}

function layoutClaim(variant: Variant, strided: Tensor[], cause: Diagnostic): Diagnostic {
  const how = strided.map(
    ({ name, layout }) => `\`${name}\` with strides [${layout.strides.join(', ')}] and offset ${layout.offset}`,
  );
  const head = `\`${variant.name}\` accepts ${how.join(' and ')}, and fails on that.`;
  const fix = `Read through ${listed(strided.map(({ name }) => `${name}_load`))}, or accept fewer layouts.`;
  return error('layout-claim', `${head} It is right on the same values laid out densely. ${fix}`, cause);
}

async function sanitize(problem: Problem, verified: Verified, options: CaseOptions): Promise<Sanitized> {
  const { candidate, verdict, plan } = verified;
  const { bail, budget, leastScale } = options;
  if (bail && verdict === 'fail') return notSanitized('The check ended here.', plan);
  if (bulkOf(unwrap(problem.workload)) > MOST_SANITIZED)
    return notSanitized('This case is too large to sanitize quickly.', plan);
  return problem.sanitize(candidate, { verified, budget, leastScale });
}

/**
 * A kernel that waits for another workgroup ends only if the adapter happens to run that one meanwhile. Where it has
 * not, the simulator gives the verdict.
 */
async function checkWaiting(problem: Problem, verified: Verified, options: CaseOptions): Promise<CheckedCase | null> {
  const { candidate, plan, findings, simulated } = verified;
  const stop = findings.find(isError);
  if (simulated || stop?.code !== 'loop-limit' || !hasAtomics(plan!)) return null;
  const onSimulator = problem.with({ simulation: 'always' });
  const again = await onSimulator.verify(candidate, options);
  if (again.verdict === 'error') return null;
  const checked = await checkCase(onSimulator, again, options);
  const sanitized = checked.sanitized ?? (await sanitize(onSimulator, again, options));
  if (sanitized.portability.length === 0) return null;
  const message =
    "This loop waits for another workgroup, and passed its limit on this adapter. The verdict is the simulator's.";
  return { ...checked, sanitized, findings: [...checked.findings, warning('portability', message, stop)] };
}

/** `verified` tells that the ordinary build has ended on this problem, or why it has not. */
export async function checkCase(problem: Problem, verified: Verified, options: CaseOptions = {}): Promise<CheckedCase> {
  const { plan, verdict } = verified;
  const { variant } = verified.candidate;
  const unchecked = { ...verified, sanitized: null, strided: false, repeated: false };
  if (!plan || verdict === 'skipped') return unchecked;
  if (verdict === 'error') return (await checkWaiting(problem, verified, options)) ?? unchecked;
  const sanitized = await sanitize(problem, verified, options);
  const findings = [...sanitized.findings, ...verified.findings];

  const runs = RUNS[hasAtomics(plan) ? 'atomics' : 'plain'];
  const repeats =
    variant.repeatable && isRight(verdict) && !options.once
      ? await captureAsync(() =>
          problem.execute(plan, (execution) =>
            findNondeterminism(plan, rowRulesOf(unwrap(problem.workload)), runs, execution),
          ),
        )
      : null;
  if (repeats?.ok) findings.push(...repeats.value);

  const strided = receivedBy(variant, unwrap(problem.workload)).inputs.filter(({ layout }) => !isDense(layout));
  const cause = findings.find(isError);
  if (cause && strided.length > 0 && (await passesDense(problem, verified, options)))
    findings.unshift(layoutClaim(variant, strided, cause));
  // What kept it from running again, such as a lost device, does not make it wrong.
  const waits = ({ code }: Diagnostic): boolean => code === 'loop-limit' && sanitized.portability.length > 0;
  const stopped = repeats && !repeats.ok && !cause ? repeats.diagnostics.filter((one) => !waits(one)) : [];
  return {
    ...verified,
    verdict: cause ? 'fail' : stopped.length > 0 ? 'error' : verdict,
    findings: [...stopped, ...findings],
    sanitized,
    strided: strided.length > 0,
    repeated: repeats?.ok ?? false,
  };
}
