// The option `dynamic` of an export: a candidate with more dynamic values than its contract lists.
import { isError, type Diagnostic } from '../base/diagnostic.ts';
import { fail, failWith, unwrap } from '../base/outcome.ts';
import { didYouMean, listed } from '../base/suggest.ts';
import { diagnose } from '../gpu/messages.ts';
import { compiled } from '../gpu/pipelines.ts';
import type { Planned } from '../plan/planner.ts';
import { candidateLike, type Candidate } from '../verify/candidate.ts';
import type { Problem } from '../verify/problem.ts';
import type { Built } from './build.ts';
import { verifyAndSanitize, type Shipped } from './choose.ts';
import type { ExportedValue } from './types.ts';

function candidateWithDynamic({ variant }: Candidate, planned: Planned, names: string[]): Candidate {
  return candidateLike({ ...variant, dynamic: [...new Set([...variant.dynamic, ...names])] }, planned);
}

export function checkDynamic({ kernel, case: { dims, params, span } }: Problem, names: string[]): void {
  const known = [...dims.keys(), ...params.keys()];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const others = known.length > 0 ? ` It has ${listed(known)}.` : '';
  fail(
    'not-found',
    `\`${kernel.name}\` has no dim or param \`${unknown}\`.${didYouMean(unknown, known)}${others}`,
    span,
  );
}

/** Its candidate makes the same choices on any case. A new build is verified and sanitized like the first. */
export async function withDynamic(problem: Problem, shipped: Shipped, names: string[]): Promise<Shipped> {
  const { variant } = shipped.candidate;
  const planned = unwrap(problem.plan(shipped.candidate));
  const added = names.filter((name) => !variant.dynamic.includes(name));
  const candidate = candidateWithDynamic(shipped.candidate, planned, added);
  if (added.length === 0) return { ...shipped, candidate };
  const { coverage, ...verified } = await verifyAndSanitize(problem, candidate);
  if (coverage) return { ...shipped, ...verified, coverage };
  const message = `Nothing was exported: \`${variant.name}\` does not run correctly with ${listed(added)} dynamic.`;
  return failWith([{ ...variant.span, severity: 'error', code: 'not-dynamic', message }, ...verified.findings]);
}

/** What would keep a value fixed even if it were dynamic, as a clause. It compiles no pipeline, and runs nothing. */
async function obstacleTo(name: string, { problem, shipped, planned }: Built): Promise<string | undefined> {
  const placed = ({ message, file, line }: Diagnostic): string =>
    `${message.split('\n')[0]!.replace(/\.$/, '')} (${file}:${line})`;
  const other = problem.plan(candidateWithDynamic(shipped.candidate, planned, [name]));
  if (!other.ok) {
    const [first] = other.diagnostics as [Diagnostic];
    const isConstant = first.message.includes('` is dynamic');
    return isConstant ? `the WGSL needs it as a constant at ${first.file}:${first.line}` : placed(first);
  }
  const { program, plan } = other.value;
  if (program.fixed.has(name)) return program.fixed.get(name);
  const device = await problem.context.devices.acquire(plan.span);
  for (const shader of plan.shaders) {
    const wrong = diagnose(await compiled(device, shader.wgsl).messages, shader).find(isError);
    if (wrong) return `the WGSL does not compile with it dynamic: ${placed(wrong)}`;
  }
  return undefined;
}

/** `contracted` is what the contract's `dynamic` lists. */
export async function describeValues(built: Built, contracted: string[]): Promise<ExportedValue[]> {
  const { problem, planned, shipment } = built;
  const fixed = new Map(Object.entries(shipment.program.fixed));
  const values: ExportedValue[] = [];
  for (const [name, value] of planned.program.values) {
    const isConstant = planned.program.fixed.has(name);
    const obstacle = isConstant ? await obstacleTo(name, built) : undefined;
    values.push({
      name,
      kind: problem.case.dims.has(name) ? 'dim' : 'param',
      value,
      free: !fixed.has(name),
      listed: contracted.includes(name),
      reason: obstacle ?? fixed.get(name) ?? null,
      freeable: isConstant && obstacle === undefined,
    });
  }
  return values;
}
