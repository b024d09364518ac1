// How much an answer moves when its inputs move by a few ULP. No kernel that rounds can be asked to do better: a layer
// norm of equal values turns the last bit of their mean into the third digit of its result.
import type { Project } from '../base/project.ts';
import type { Data } from '../contract/kernel.ts';
import type { Workload } from '../plan/workload.ts';
import { decode, DTYPES } from '../tensor/dtype.ts';
import { uniform } from '../tensor/random.ts';
import { Evidence } from '../verify/evidence.ts';
import type { CallReference } from '../verify/reference.ts';
import { DEFAULTS } from '../verify/tolerance.ts';

/**
 * Inputs move `GAIN` times too far, and the answer's move is scaled back. So a jump, such as a tie that breaks the
 * other way, excuses only a small part of itself.
 */
const GAIN = 64;
/** Rounding adds up along an axis, about as the root of its length. */
const MOST_GROWTH = 16;
const FEW_ULP = { F32: 2 ** -21, F16: 2 ** -10 };

/** For each float output, the rms under which the default tolerance allows that much. */
export async function sensitivityOf(
  project: Project,
  workload: Workload,
  callReference: CallReference,
  signal?: AbortSignal,
): Promise<Record<string, number>> {
  const exact = new Evidence(project, workload, callReference, signal);
  const inputs = new Map<string, Data>(workload.case.inputs);
  for (const { name, dtype, span } of workload.inputs) {
    const bytes = exact.inputs().get(name);
    if (!bytes || (dtype !== 'F32' && dtype !== 'F16')) continue;
    const values = decode(dtype, bytes);
    const noise = uniform('F32', values.length, 0, GAIN * FEW_ULP[dtype], 1, `noise ${name}`);
    inputs.set(name, { kind: 'values', values: Array.from(values, (value, i) => value * (1 - noise[i]!)), span });
  }
  const moved = new Evidence(project, { ...workload, case: { ...workload.case, inputs } }, callReference, signal);
  const [was, is] = [await exact.answers(), await moved.answers()];
  const growth = Math.min(MOST_GROWTH, Math.sqrt(Math.max(1, ...workload.inputs.flatMap(({ shape }) => shape))));
  const floats = workload.outputs.filter(({ name, dtype }) => DTYPES[dtype].float && was.has(name));
  return Object.fromEntries(
    floats.map(({ name, dtype }) => {
      const moves = was.get(name)!.map((value, i) => Math.abs(value - is.get(name)![i]!));
      const most = moves.reduce((a, b) => (Number.isFinite(b) ? Math.max(a, b) : a), 0);
      return [name, (most * growth) / GAIN / DEFAULTS[dtype as keyof typeof DEFAULTS].ofRms];
    }),
  );
}
