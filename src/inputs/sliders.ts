// A case's dims and params, as things to turn.
import { capture, fail } from '../base/outcome.ts';
import { setNumber } from '../contract/edit/set-case.ts';
import { namesOf } from '../contract/expr.ts';
import type { Param, ParamKind } from '../contract/kernel.ts';
import { limitsOf, paramNeeds } from '../contract/params.ts';
import { checkWhere } from '../plan/workload.ts';
import { isSized, matesOf, workloadWith, type CaseEdit, type SelectedCase } from './chosen.ts';

export interface Slider {
  name: string;
  kind: 'dim' | ParamKind;
  value: number;
  /** The ends of a param's `range`. */
  limits?: [number, number];
  /** Why it cannot change. */
  lock: string | null;
}

export interface Turning {
  name: string;
  value: number;
  /** How far apart the values are that are tried, where `value` will not do. */
  step: number;
  /** It is one step from the last, and must not fall back to that. */
  onward: boolean;
}

/** How many steps are tried to either side. */
const REACH = 2048;

function lockOf(name: string, { kernel, case: { inputs, outputs } }: SelectedCase): string | null {
  if (outputs.size > 0) return 'The case gives its right answers.';
  const sized = kernel.inputs.find(
    (input) => isSized(inputs.get(input.name)) && input.shape.flatMap(namesOf).includes(name),
  );
  return sized ? `Set by the data of \`${sized.name}\`.` : null;
}

function limitsIn(chosen: SelectedCase, param: Param): Pick<Slider, 'limits'> {
  const limits = capture(() => param.range && limitsOf(param, workloadWith(chosen, {}).scope));
  return limits.ok && limits.value ? { limits: limits.value } : {};
}

export function slidersOf(chosen: SelectedCase): Slider[] {
  const { dims, params } = chosen.case;
  return [
    ...[...dims].map(([name, value]) => ({ name, kind: 'dim' as const, value })),
    ...chosen.kernel.params.map((param) => {
      const { name, kind } = param;
      return { name, kind, value: params.get(name) ?? 0, ...limitsIn(chosen, param) };
    }),
  ].map((slider) => ({ ...slider, lock: lockOf(slider.name, chosen) }));
}

/** Why a slider cannot have a value, if it cannot. */
function objection(chosen: SelectedCase, { name, kind }: Slider, value: number): string | undefined {
  const needs = paramNeeds(kind === 'dim' ? 'u32' : kind, value);
  if (needs) return `\`${name}\` needs ${needs}.`;
  const { dims, params } = chosen.case;
  if (value !== dims.get(name) && matesOf(chosen).some((mate) => mate.dims.get(name) === value))
    return `The sweep has a case for \`${name}\` = ${value} already.`;
  const change =
    kind === 'dim' ? { dims: new Map(dims).set(name, value) } : { params: new Map(params).set(name, value) };
  const met = capture(() => checkWhere(workloadWith(chosen, change), `\`${name}\` = ${value}`));
  return met.ok ? undefined : met.diagnostics[0]!.message;
}

/** Writes the nearest value that `where` and the shapes allow. */
export function turn(
  chosen: SelectedCase,
  { name, value: asked, step, onward }: Turning,
): CaseEdit & { value: number } {
  const slider = slidersOf(chosen).find((one) => one.name === name);
  const { span } = chosen.case;
  if (!slider || slider.lock) fail('binding', slider?.lock ?? `The case has no \`${name}\` now.`, span);
  const why = objection(chosen, slider, asked);
  const start = slider.kind === 'f32' ? asked : Math.round(asked);
  const sides = onward ? [Math.sign(asked - slider.value)] : [-1, 1];
  let value = why ? undefined : asked;
  for (let count = 0; value === undefined && count <= REACH; count++) {
    const near = sides.map((side) => Number((start + side * count * step).toPrecision(12)));
    value = near.find((one) => !objection(chosen, slider, one));
  }
  if (value === undefined) return fail('binding', `${why} Nor will any value near it do.`, span);
  const notes = why ? [`${why} It is ${value}.`] : [];
  if (value === slider.value) return { files: [], case: chosen.case.name, notes, value };
  const now = setNumber(chosen, name, slider.kind === 'bool' ? value !== 0 : value);
  return { files: [[span.file, now.project.get(span.file)!]], case: now.case.name, notes, value };
}
