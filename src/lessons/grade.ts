// Grades a lesson's goal: the written cases under the sanitizers, and then, if they are right and clean, a check.
import { isError } from '../base/diagnostic.ts';
import { captureAsync, failWith, unwrap } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { checkCase } from '../check/case.ts';
import { Check } from '../check/check.ts';
import type { CheckOptions, CheckReport } from '../check/types.ts';
import { evaluate } from '../contract/expr.ts';
import type { Lesson, Variant } from '../contract/kernel.ts';
import { filesOf } from '../contract/steps.ts';
import { placeMismatches } from '../verify/place.ts';
import type { Context, Problem } from '../verify/problem.ts';
import { problemsOf } from '../verify/select.ts';
import { cleanOn, cleanUnder, failed, partsOf, rightOn, withinBudget, type CaseResult, type Part } from './goal.ts';
import { gradedIn, handedIn, lessonOf, withoutTriedKeys } from './lesson.ts';

export interface GradeOptions extends Pick<CheckOptions, 'objection' | 'signal' | 'onProgress'> {
  /** Nobody asked for it, so after a lost device it gets no new one. */
  live?: boolean;
  /** The lesson as it was handed out. With it, only the edited file is taken from the student's project. */
  original?: Project;
  /** Grades the solution in the place of the edited file. */
  solution?: boolean;
}

export interface Grade {
  met: boolean;
  parts: Part[];
  /** The files of the original whose changes were set aside. Other cases alone are no such change. */
  setAside: string[];
}

/** For progress alone. */
const WRITTEN_SHARE = 0.2;

/** Null for a project that is no lesson. */
export async function gradeLesson(context: Context, work: Project, options: GradeOptions = {}): Promise<Grade | null> {
  const { original = work, solution } = options;
  const lesson = lessonOf(original)?.lesson;
  if (!lesson) return null;
  const project = solution
    ? handedIn(original, lesson, original, lesson.solution?.path ?? '')
    : handedIn(original, lesson, work, lesson.edit);
  const checked = await captureAsync(() => gradeParts(context, project, options));
  const parts = checked.ok ? checked.value : partsOf(lesson, { right: failed(checked.diagnostics[0]!) });
  const digestIn = (files: Project, path: string): string => gradedIn(path, files.get(path), withoutTriedKeys);
  const setAside = [...original.keys()].filter(
    (path) => path !== lesson.edit && digestIn(original, path) !== digestIn(work, path),
  );
  return { met: parts.every(({ status }) => status === 'met'), parts, setAside };
}

async function gradeParts(context: Context, project: Project, options: GradeOptions): Promise<Part[]> {
  const { objection, signal, onProgress } = options;
  const { kernel, lesson } = lessonOf(project)!;
  if (lesson.diagnostics.length > 0) failWith(lesson.diagnostics);
  const problems = problemsOf(project, { kernel: kernel.name }, { ...context, signal });
  const variants = kernel.variants.filter((one) => filesOf(one).some(({ path }) => path === lesson.edit));

  const caseResults: CaseResult[] = [];
  for (const [i, problem] of problems.entries()) {
    signal?.throwIfAborted();
    onProgress?.({ label: `Running ${problem.case.name}`, fraction: (WRITTEN_SHARE * i) / problems.length });
    for (const variant of variants) {
      const reason = objection?.(problem, problem.candidateOf(variant));
      if (reason !== undefined) return partsOf(lesson, { right: { status: 'open', reason } });
      caseResults.push(await runCase(problem, variant, lesson));
    }
    problem.release();
    if (caseResults.some(({ verdict }) => verdict === 'error')) break;
  }

  let clean = cleanOn(caseResults);
  if (!clean) {
    const checks: CheckReport[] = [];
    for (const [i, { name }] of variants.entries()) {
      const progress: GradeOptions['onProgress'] = ({ label, fraction }) =>
        onProgress?.({ label, fraction: WRITTEN_SHARE + ((1 - WRITTEN_SHARE) * (i + fraction)) / variants.length });
      const selection = { kernel: kernel.name, variant: name };
      const asked = { selection, bail: true, quick: true, objection, signal, onProgress: progress };
      checks.push(await new Check(context, project, asked).run());
    }
    clean = cleanUnder(checks);
  }
  const budget = lesson.budget.length > 0 ? withinBudget(caseResults) : undefined;
  return partsOf(lesson, { right: rightOn(caseResults), clean, budget });
}

async function runCase(problem: Problem, variant: Variant, { budget }: Lesson): Promise<CaseResult> {
  const workload = unwrap(problem.workload);
  const verified = await placeMismatches(problem, await problem.verify(variant));
  const { sanitized } = await checkCase(problem, verified);
  const { bytes, effort } = sanitized ?? {};
  const spent = { bytes: bytes?.accessed, thread_bytes: effort?.threadBytes, serial_reads: effort?.serialReads };
  return {
    case: problem.case.name,
    verdict: verified.verdict,
    findings: verified.findings,
    faults: sanitized?.findings.filter(isError) ?? [],
    costs: budget.map(({ measure, most }) => ({
      measure,
      spent: spent[measure] ?? null,
      allowed: evaluate(most, workload.scope),
    })),
  };
}
