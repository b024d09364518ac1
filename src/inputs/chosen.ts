import { startOf } from '../base/diagnostic.ts';
import { capture, fail, failWith } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { CaseIn } from '../contract/edit/set-case.ts';
import type { Case, Data, Key } from '../contract/kernel.ts';
import { shapedWorkload, type Workload } from '../plan/workload.ts';
import { problemOf, type Selection } from '../verify/select.ts';

export type SelectedCase = CaseIn & { key: Key };

/** What an edit of a case comes to. */
export interface CaseEdit {
  /** The files that are new or changed. */
  files: [path: string, content: string | Uint8Array][];
  /** The case's name from now on. */
  case: string;
  /** What came out otherwise than it was asked for. */
  notes: string[];
}

export function chosenIn(project: Project, selection: Selection): SelectedCase {
  const problem = problemOf(project, selection);
  if (!problem) fail('binding', 'The project has no kernel that can run.', startOf(''));
  return { project, kernel: problem.kernel, case: problem.case, key: problem.key };
}

/** The workload as it would be after `change`, whatever else is wrong with the case. */
export function workloadWith({ kernel, case: chosen, key }: SelectedCase, change: Partial<Case> = {}): Workload {
  const shaped = capture(() => shapedWorkload(kernel, { ...chosen, diagnostics: [], ...change }, key));
  if (shaped.ok) return shaped.value;
  // A case that could not be read has no dims, and its own problems say why.
  return failWith(chosen.dims.size === 0 && chosen.diagnostics.length > 0 ? chosen.diagnostics : shaped.diagnostics);
}

/** The other cases that the same item makes. */
export const matesOf = ({ kernel, case: chosen }: CaseIn): Case[] =>
  kernel.cases.filter((other) => other !== chosen && chosen.sweep && other.sweep === chosen.sweep);

/** Data that has a size of its own. */
export const isSized = (data: Data | undefined): boolean => data?.kind === 'file' || data?.kind === 'values';
