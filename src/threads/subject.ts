// What the Debug tab's two requests have in common: one variant on one case, and the dispatches that it makes.
import { unwrap } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { addCase, type WrittenCase } from '../contract/edit/add-case.ts';
import type { Plan } from '../plan/plan.ts';
import type { Context, Problem } from '../verify/problem.ts';
import { problemOf, type Selection } from '../verify/select.ts';
import type { LaunchExtents } from './trace.ts';

/** A case that the contract does not have. A played frame brings its data as `files`, by their paths. */
export type GeneratedCase = WrittenCase & { files?: Project };

export interface SubjectRequest {
  /** Names one variant, case and key. */
  selection: Selection;
  /** One that Check made, or a played frame, in place of the selection's case. The selection must name its kernel. */
  generated?: GeneratedCase;
  /** Nobody asked for this work. */
  live?: boolean;
}

/** One of the user's own, by its index in the Plan. */
export interface ListedDispatch {
  index: number;
  label: string;
  launch: LaunchExtents;
}

export function problemFor(context: Context, project: Project, request: SubjectRequest): Problem | undefined {
  const { selection, generated } = request;
  if (!generated) return problemOf(project, selection, context);
  const { files = [], ...written } = generated;
  const whole = new Map([...project, ...files]);
  const { file, text, name } = unwrap(addCase(whole, selection.kernel!, written));
  const problem = problemOf(whole.set(file, text), { ...selection, case: name, sweep: undefined }, context);
  return problem?.on(unwrap(problem.workload));
}

export function dispatchesOf({ dispatches, origins, shaders }: Plan): ListedDispatch[] {
  return dispatches.flatMap(({ shader, workgroups }, index) => {
    const { label } = origins[shader]!;
    return label === null || workgroups.includes(0)
      ? []
      : { index, label, launch: { workgroups, size: shaders[shader]!.workgroupSize ?? [1, 1, 1] } };
  });
}
