// Judges a lesson's goal: the written cases under the sanitizers, and then, if they are right and clean, a check.
import { isError } from '../base/diagnostic.ts';
import { digest } from '../base/digest.ts';
import { attemptAsync, need, refuseAll } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { CheckOptions, CheckReport } from '../check/types.ts';
import { Examiner } from '../check/variant.ts';
import { evaluate } from '../contract/expr.ts';
import type { Lesson, Variant } from '../contract/kernel.ts';
import { filesOf } from '../contract/steps.ts';
import type { Engine } from '../engine/engine.ts';
import { heatsOf, type Heat } from '../engine/select.ts';
import type { Bench } from '../verify/verifier.ts';
import { cleanOn, cleanUnder, failed, partsOf, rightOn, withinBudget, type Part, type Trial } from './goal.ts';
import { handedIn, lessonOf } from './lesson.ts';

export interface JudgeOptions extends Pick<CheckOptions, 'signal' | 'onProgress'> {
  /** The lesson as it was handed out. With it, only the edited file is taken from the student's project. */
  original?: Project;
  /** Judges the solution in the place of the edited file. */
  solution?: boolean;
}

export interface Ruling {
  met: boolean;
  parts: Part[];
  /** The files of the original whose changes were set aside. */
  setAside: string[];
}

/** For progress alone. */
const WRITTEN_SHARE = 0.2;

/** Null for a project that is no lesson. */
export async function judgeLesson(engine: Engine, work: Project, options: JudgeOptions = {}): Promise<Ruling | null> {
  const { original = work, solution } = options;
  const lesson = lessonOf(original)?.lesson;
  if (!lesson) return null;
  const project = solution
    ? handedIn(original, lesson, original, lesson.solution?.path ?? '')
    : handedIn(original, lesson, work, lesson.edit);
  const judged = await attemptAsync(() => judgeParts(engine, project, options));
  const parts = judged.ok ? judged.value : partsOf(lesson, { right: failed(judged.problems[0]!) });
  const setAside = [...original]
    .filter(([path, content]) => path !== lesson.edit && digest(content) !== digest(work.get(path) ?? ''))
    .map(([path]) => path);
  return { met: parts.every(({ status }) => status === 'met'), parts, setAside };
}

async function judgeParts(engine: Engine, project: Project, { signal, onProgress }: JudgeOptions): Promise<Part[]> {
  const { kernel, lesson } = lessonOf(project)!;
  if (lesson.problems.length > 0) refuseAll(lesson.problems);
  const heats = heatsOf(project, { kernel: kernel.name });
  // The heats' own, since a variant is known for the reference by its identity.
  const variants = (heats[0]?.variants ?? []).filter((one) => filesOf(one).some(({ path }) => path === lesson.edit));

  const trials = await engine.lend(async (bench) => {
    const all: Trial[] = [];
    for (const [i, heat] of heats.entries()) {
      signal?.throwIfAborted();
      onProgress?.({ label: `Running ${heat.case.name}`, fraction: (WRITTEN_SHARE * i) / heats.length });
      for (const variant of variants) all.push(await trial(bench, project, heat, variant, lesson, signal));
      if (all.some(({ verdict }) => verdict === 'error')) break;
    }
    return all;
  });

  let clean = cleanOn(trials);
  if (!clean) {
    const checks: CheckReport[] = [];
    for (const [i, { name }] of variants.entries()) {
      const progress: JudgeOptions['onProgress'] = ({ label, fraction }) =>
        onProgress?.({ label, fraction: WRITTEN_SHARE + ((1 - WRITTEN_SHARE) * (i + fraction)) / variants.length });
      const selection = { kernel: kernel.name, variant: name };
      checks.push(await engine.check(project, { selection, bail: true, signal, onProgress: progress }));
    }
    clean = cleanUnder(checks);
  }
  const budget = lesson.budget.length > 0 ? withinBudget(trials) : undefined;
  return partsOf(lesson, { right: rightOn(trials), clean, budget });
}

async function trial(
  bench: Bench,
  project: Project,
  heat: Heat,
  variant: Variant,
  { budget }: Lesson,
  signal?: AbortSignal,
): Promise<Trial> {
  const workload = need(heat.workload);
  const examiner = new Examiner(bench, project, variant, { signal });
  const verified = await examiner.verify(workload, {});
  const { sanitized } = await examiner.examine(workload, verified);
  const { bytes, effort } = sanitized ?? {};
  const spent = { bytes: bytes?.accessed, thread_bytes: effort?.threadBytes, serial_reads: effort?.serialReads };
  return {
    case: heat.case.name,
    verdict: verified.verdict,
    findings: verified.findings,
    faults: sanitized?.findings.filter(isError) ?? [],
    bills: budget.map(({ measure, most }) => ({
      measure,
      spent: spent[measure] ?? null,
      allowed: evaluate(most, workload.scope),
    })),
  };
}
