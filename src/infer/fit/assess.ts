// How well a sketch fits its shader: on its written cases, and on those that Check would generate from it.
import { isError, type Diagnostic } from '../../base/diagnostic.ts';
import { captureAsync, failWith, unwrap } from '../../base/outcome.ts';
import { samplesOf } from '../../check/generate.ts';
import { make } from '../../check/sample.ts';
import { isWide, type Pattern } from '../../check/values.ts';
import { resolveProject } from '../../contract/resolve.ts';
import { Devices } from '../../gpu/device.ts';
import { DTYPES } from '../../tensor/dtype.ts';
import type { Context, Problem } from '../../verify/problem.ts';
import { lineOf } from '../../verify/sanitizers/findings.ts';
import { problemsOf } from '../../verify/select.ts';
import { blockOf } from '../block.ts';
import { trialGenerator } from '../generator.ts';
import type { InferredOperand } from '../operands.ts';
import { constant } from '../poly.ts';
import { projectOf } from '../project.ts';
import { extentsOf, isInput, operandName, outputName, slotsOf, withOperands, type Sketch } from '../sketch.ts';
import type { Observation, Observer, Output } from './observe.ts';

/** How often the operands grow for one sketch, and the most numbers that they grow to. Noise is often 512 texels wide. */
const MOST = { growths: 6, input: 2 ** 18, texture: 2 ** 20, output: 2 ** 21 };
/** For floats, the others lie between these. Integers may be indices, for which no pattern is the worst. */
const PATTERNS: Pattern[] = ['random', 'negative', 'lowest', 'highest', 'zeros', 'extremes', 'ties', 'wide'];

const COSTS = {
  broken: 1e6,
  stopped: 1e5,
  zero: 2e4,
  nan: 1e4,
  constant: 5e3,
  varied: 0,
  fault: 100,
  endless: 50,
  generatedFault: 1,
};

export interface Fault {
  finding: Diagnostic;
  /** The name of the generated case that shows it, if no written one does. */
  generated?: string;
  /** That case has data beyond the usual range. */
  wide?: boolean;
  observation: Observation;
}

export interface Assessment {
  /** With the roles and the sizes that the trials have shown. */
  sketch: Sketch;
  /** Why a written case did not run to its end. */
  stop?: Diagnostic;
  output?: Output;
  faults: Fault[];
  /** Of every case that ran, the written ones first. */
  observations: Observation[];
  /** 0 for a sketch that fits. */
  cost: number;
}

export const isUnfinished = ({ code }: Diagnostic): boolean => code === 'not-simulated' || code === 'loop-limit';

export function problemsFor(sketch: Sketch): Problem[] {
  const project = projectOf(sketch, `\`\`\`fkc\n${blockOf(sketch)}\n\`\`\`\n`);
  const errors = resolveProject(project).diagnostics.filter(isError);
  const context: Context = {
    devices: new Devices(undefined),
    simulation: 'always',
    callReference: trialGenerator(sketch),
  };
  return errors.length > 0 ? failWith(errors) : problemsOf(project, {}, context);
}

export function resized({ inner }: InferredOperand, extents: number[]): Partial<InferredOperand> {
  return { shape: [...extents, ...inner].map(constant), measured: true };
}

/** Undefined where the observation changes nothing. `again` is set where the data, most likely, decides the sizes. */
function amended(
  sketch: Sketch,
  { reaches, unwritten }: Observation,
  grows: boolean,
  again: boolean,
): Sketch | undefined {
  let changed = false;
  const next = withOperands(sketch, (operand) => {
    const needs = grows && sketch.fixed ? reaches.needs.get(operandName(operand, sketch)) : undefined;
    const room = (need: number): number => (again ? 2 ** Math.ceil(Math.log2(need)) : need);
    const now = extentsOf(operand, sketch);
    const extents =
      needs &&
      now.map((extent, axis) => {
        const need = needs[now.length - 1 - axis]!;
        return need > extent ? room(need) : extent;
      });
    const numbers = [...(extents ?? []), ...operand.inner, operand.element?.members.size ?? 1].reduce((a, b) => a * b);
    const most = MOST[!isInput(operand) ? 'output' : operand.texture ? 'texture' : 'input'];
    const grown = extents && String(extents) !== String(now) && numbers <= most;
    const patchy = operand.role === 'output' && unwritten.includes(outputName(operand, sketch));
    changed ||= grown || patchy;
    return { ...(grown && resized(operand, extents)), ...(patchy && { role: 'patchy' as const }) };
  });
  return changed ? next : undefined;
}

class Assessor {
  private growths = 0;

  /** With `thorough` it goes on to generated cases, until its cost reaches `bar`. */
  constructor(
    private readonly observer: Observer,
    private readonly thorough: boolean,
    private readonly bar: number,
  ) {}

  async assess(sketch: Sketch): Promise<Assessment> {
    for (let now = sketch; ; this.growths++) {
      const assessment: Assessment = { sketch: now, faults: [], observations: [], cost: 0 };
      const done = await captureAsync(() => this.fill(assessment));
      if (done.ok && done.value) now = done.value;
      else if (done.ok) return assessment;
      else {
        const [stop] = done.diagnostics as [Diagnostic];
        return { ...assessment, stop, cost: isUnfinished(stop) ? COSTS.stopped : COSTS.broken };
      }
    }
  }

  /** Gives the sketch to start again with, if a case has amended it. */
  private async fill(assessment: Assessment): Promise<Sketch | undefined> {
    const { sketch } = assessment;
    const problems = problemsFor(sketch);
    const [first] = problems as [Problem];
    for (const problem of problems) {
      for (const variant of first.variants) {
        const next = this.add(assessment, await this.observer.observe(problem, problem.candidateOf(variant)));
        if (next) return next;
      }
    }
    // One variant may only clear what another computes.
    for (const { output } of assessment.observations.slice(0, first.variants.length))
      if (assessment.output !== 'varied') assessment.output = await output(sketch.operands.some(isInput));
    assessment.cost += COSTS[assessment.output!];
    for (const variant of this.thorough ? first.variants : []) {
      const next = await this.addGenerated(assessment, problems, variant);
      if (next) return next;
    }
    return undefined;
  }

  private async addGenerated(
    assessment: Assessment,
    problems: Problem[],
    variant: Problem['variants'][0],
  ): Promise<Sketch | undefined> {
    const [first] = problems as [Problem];
    const candidate = first.candidateOf(variant);
    const source = { project: first.project, variant, written: problems.map((one) => unwrap(one.workload)), seed: 1 };
    const hasIntegers = slotsOf(assessment.sketch).some(({ dtype }) => !DTYPES[dtype].float);
    const build = { withMarks: true };
    for (const sample of samplesOf(
      source,
      (workload) => first.on(workload).plan(candidate, build),
      {},
      { elements: 0 },
    )) {
      if (assessment.cost >= this.bar || this.observer.exhausted) break;
      if (!hasIntegers && !PATTERNS.includes(sample.pattern)) continue;
      const { workload, written } = make(sample, source);
      const seen = await captureAsync(() => this.observer.observe(first.on(workload), candidate));
      const about = { generated: written.name, wide: isWide(sample.pattern) };
      const next = seen.ok && this.add(assessment, seen.value, about);
      if (next) return next;
      // Where only the data is unusual, a case that takes too long has a loop that the data bounds.
      if (seen.ok || sample.pattern === 'random' || !isUnfinished(seen.diagnostics[0]!)) continue;
      const finding = { ...seen.diagnostics[0]!, code: 'loop-limit' as const };
      assessment.faults.push({ finding, observation: assessment.observations[0]!, ...about });
      assessment.cost += COSTS.endless;
      break;
    }
    return undefined;
  }

  private add(
    assessment: Assessment,
    observation: Observation,
    about: Pick<Fault, 'generated' | 'wide'> = {},
  ): Sketch | undefined {
    const { sketch, faults, observations } = assessment;
    const grows = this.growths < MOST.growths && !about.wide;
    const next = amended(sketch, observation, grows, this.growths > 1 || observations.length > 0);
    if (next) return next;
    observations.push(observation);
    for (const finding of observation.faults) {
      if (faults.some((one) => one.finding.code === finding.code && lineOf(one.finding) === lineOf(finding))) continue;
      faults.push({ finding, observation, ...about });
      assessment.cost += about.generated ? COSTS.generatedFault : COSTS.fault;
    }
    return undefined;
  }
}

export function assess(sketch: Sketch, observer: Observer, thorough: boolean, bar = Infinity): Promise<Assessment> {
  return new Assessor(observer, thorough, bar).assess(sketch);
}
