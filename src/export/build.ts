// From a candidate that is right on one case to a Program that serves only what it has been verified for.
import { isError, warning, type Diagnostic } from '../base/diagnostic.ts';
import { failWith, unwrap } from '../base/outcome.ts';
import { listed } from '../base/suggest.ts';
import { shapeDimsOf } from '../check/fit.ts';
import { Scales } from '../check/scales.ts';
import type { CheckOptions } from '../check/types.ts';
import { apply } from '../plan/formulas.ts';
import type { Planned } from '../plan/planner.ts';
import type { Condition } from '../runtime/program.ts';
import { idOf } from '../tune/space.ts';
import type { Problem } from '../verify/problem.ts';
import type { Shipped } from './choose.ts';
import { withDynamic } from './dynamic.ts';
import { meetsConditions, shipmentOf, type Shipment } from './shipment.ts';
import { Trials, type Trial } from './trials.ts';

export interface BuildOptions extends Pick<CheckOptions, 'objection'> {
  /** Dims and params to make dynamic, beside those that the contract lists. */
  dynamic?: string[];
}

export interface Built {
  problem: Problem;
  shipped: Shipped;
  planned: Planned;
  shipment: Shipment;
  /** At other values than the case's. None has failed. */
  trials: Trial[];
  /** Some output has no expected values: on the case, or wherever some free value differs. */
  unverified: boolean;
  warnings: Diagnostic[];
}

export const valuesText = (values: Iterable<[string, number]>): string =>
  [...values].map(([name, value]) => `${name}=${value}`).join(', ');

export const idOfBuilt = ({ shipped, planned }: Pick<Built, 'shipped' | 'planned'>): string =>
  idOf({ variant: shipped.candidate.variant.name, config: planned.plan.config });

export function freeIn({ program }: Shipment): string[] {
  return Object.keys(program.values).filter((name) => !Object.hasOwn(program.fixed, name));
}

/** Those that fail when they alone are changed, or else all of them. */
async function culpritsOf(failed: Trial, suspects: string[], trials: Trials): Promise<Map<string, Trial>> {
  const culprits = new Map<string, Trial>();
  for (const name of failed.changed.size > 1 ? suspects : []) {
    const alone = await trials.at([[name, failed.changed.get(name)!]]);
    if (alone?.verdict === 'fail') culprits.set(name, alone);
  }
  return culprits.size > 0 ? culprits : new Map(suspects.map((name) => [name, failed]));
}

/** Few kernels are written for an empty operand, so the module serves one only where that has been seen to work. */
async function refuseZeros({ program }: Shipment, dims: string[], trials: Trials): Promise<void> {
  const conditions: Condition[] = [];
  for (const name of dims.filter((dim) => program.values[dim] !== 0)) {
    const values = new Map(Object.entries(program.values)).set(name, 0);
    if (!meetsConditions(program, values)) continue;
    const trial = await trials.at([[name, 0]]);
    if (trial && trial.verdict !== 'fail') continue;
    conditions.push([apply('>=', name, 1), `\`${name} >= 1\`, as the kernel does not pass at 0`]);
  }
  program.conditions.push(...conditions);
}

/**
 * A value that `dynamic` lists is a claim, and a failure there stops the export. Any other is free only because it
 * happens to be no constant, so it is fixed unless it passes elsewhere.
 */
export async function build(problem: Problem, chosen: Shipped, options: BuildOptions): Promise<Built> {
  const shipped = await withDynamic(problem, chosen, options.dynamic ?? []);
  const { variant } = shipped.candidate;
  const workload = unwrap(problem.workload);
  const planned = unwrap(problem.plan(shipped.candidate));
  const id = idOfBuilt({ shipped, planned });
  const isListed = (name: string): boolean => variant.dynamic.includes(name);
  const stop = (message: string, findings: Diagnostic[], code: Diagnostic['code'] = 'not-right'): never =>
    failWith([{ ...variant.span, severity: 'error', code, message: `Nothing was exported: ${message}` }, ...findings]);

  const fixed = new Map(planned.program.fixed);
  const isFree = (name: string): boolean => !fixed.has(name);
  const names = [...planned.program.values.keys()];
  if (!(problem.kernel.reference ?? problem.kernel.verify) || shipped.verdict !== 'pass')
    for (const name of names.filter((one) => isFree(one) && !isListed(one)))
      fixed.set(name, 'no reference says what is right at other values');
  const scales = new Scales();
  scales.add(problem, shipped.views);
  const scale = names.some(isFree) ? await scales.of(problem) : { outputs: {}, notFinite: new Set<number>() };

  // Each time that a value is fixed, the Program is another, and starts again.
  for (;;) {
    const shipment = shipmentOf(planned, workload, fixed);
    const runner = new Trials(problem, shipped, shipment, scale, options.objection);
    const own = await runner.onOwn();
    const unlisted = own.length > 0 ? names.filter((name) => isFree(name) && !isListed(name)) : [];
    for (const name of unlisted) fixed.set(name, `the module fails with it free (${own[0]!.message.split('\n')[0]})`);
    if (unlisted.length > 0) continue;
    if (own.length > 0) stop(`the module of \`${id}\` is wrong on \`${problem.case.name}\`.`, own);
    const trials: Trial[] = [];
    for await (const trial of runner.onOthers()) if (trials.push(trial) && trial.verdict === 'fail') break;

    const failed = trials.find(({ verdict }) => verdict === 'fail');
    if (failed) {
      const changed = [...failed.changed.keys()];
      if (changed.every(isListed)) {
        const fix = `Fix the kernel, narrow \`where\`, or do not make ${listed(changed)} dynamic.`;
        stop(
          `\`${id}\` is wrong at ${valuesText(failed.changed)}, which the module would serve. ${fix}`,
          failed.findings,
        );
      }
      const suspects = changed.filter((name) => !isListed(name));
      for (const [name, { changed: at, findings }] of await culpritsOf(failed, suspects, runner)) {
        const { code, file, line } = findings.find(isError)!;
        fixed.set(name, `the kernel fails at ${valuesText(at)} (${code}, ${file}:${line})`);
      }
      continue;
    }
    const hasPassed = (name: string): boolean => trials.some((one) => one.changed.has(name) && one.verdict === 'pass');
    const hasRun = (name: string): boolean => trials.some(({ changed }) => changed.has(name));
    const untried = names.filter((name) => isFree(name) && !(isListed(name) ? hasRun(name) : hasPassed(name)));
    for (const name of untried) fixed.set(name, 'it could be verified at no other value');
    if (untried.length > 0) continue;

    await refuseZeros(shipment, shapeDimsOf(problem.kernel).filter(isFree), runner);
    const asked = options.dynamic?.find((name) => !isFree(name));
    if (asked !== undefined) stop(`\`${asked}\` cannot be free in \`${id}\`: ${fixed.get(asked)}.`, [], 'not-dynamic');
    const warnings = [...fixed].flatMap(([name, why]) => {
      const message = `\`${name}\` is dynamic, yet the module of \`${id}\` takes no other value for it: ${why}.`;
      return isListed(name) ? warning('not-dynamic', message, variant.span) : [];
    });
    const unverified = shipped.verdict !== 'pass' || !names.filter(isFree).every(hasPassed);
    return { problem, shipped, planned, shipment, trials, unverified, warnings };
  }
}
