import type { Recording } from '../../gpu/recording.ts';
import type { Thread } from '../sanitized.ts';

function unravel(index: number, [x, y]: number[]): Thread['local'] {
  return [index % x!, Math.floor(index / x!) % y!, Math.floor(index / x! / y!)];
}

export function threadOf({ plan, dispatch, groupSize }: Recording, index: number): Thread {
  const { shader, workgroups } = plan.dispatches[dispatch]!;
  const size = plan.shaders[shader]!.workgroupSize!;
  const [workgroup, local] = [unravel(Math.floor(index / groupSize), workgroups), unravel(index % groupSize, size)];
  const global = local.map((at, axis) => workgroup[axis]! * size[axis]! + at) as Thread['global'];
  return { workgroup, local, global };
}

/** Such as `thread 37 (local 5 of workgroup 1)`, without the axes that the launch does not use. */
export function threadText(recording: Recording, index: number): string {
  const { plan, dispatch } = recording;
  const { shader, workgroups } = plan.dispatches[dispatch]!;
  const rank = 1 + plan.shaders[shader]!.workgroupSize!.findLastIndex((extent, axis) => extent * workgroups[axis]! > 1);
  const id = (ids: number[]): string => (rank > 1 ? `(${ids.slice(0, rank).join(', ')})` : String(ids[0]));
  const { global, local, workgroup } = threadOf(recording, index);
  return `thread ${id(global)} (local ${id(local)} of workgroup ${id(workgroup)})`;
}
