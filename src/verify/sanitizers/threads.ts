// The ids of threads, which are numbered workgroup by workgroup.
import type { Launch } from '../../simulator/listener.ts';
import type { Thread } from '../sanitized.ts';

type Grid = Pick<Launch, 'workgroups' | 'size'>;

export function unravel(index: number, [x, y]: number[]): Thread['local'] {
  return [index % x!, Math.floor(index / x!) % y!, Math.floor(index / x! / y!)];
}

export function threadOf({ workgroups, size }: Grid, index: number): Thread {
  const groupSize = size[0]! * size[1]! * size[2]!;
  const [workgroup, local] = [unravel(Math.floor(index / groupSize), workgroups), unravel(index % groupSize, size)];
  const global = local.map((at, axis) => workgroup[axis]! * size[axis]! + at) as Thread['global'];
  return { workgroup, local, global };
}

/** The index of the thread with this global id. */
export function threadAt({ workgroups, size }: Grid, global: number[]): number {
  const ravel = ([x = 0, y = 0, z = 0]: number[], [width, height]: number[]): number => x + width! * (y + height! * z);
  const workgroup = global.map((id, axis) => Math.floor(id / size[axis]!));
  const local = global.map((id, axis) => id % size[axis]!);
  return ravel(workgroup, workgroups) * size[0]! * size[1]! * size[2]! + ravel(local, size);
}

/** How many axes a launch uses. */
export function rankOf({ workgroups, size }: Grid): number {
  return Math.max(1, 1 + size.findLastIndex((extent, axis) => extent * workgroups[axis]! > 1));
}

export function idText(launch: Grid, ids: number[]): string {
  const rank = rankOf(launch);
  return rank > 1 ? `(${ids.slice(0, rank).join(', ')})` : String(ids[0]);
}

/** Such as `thread 37 (local 5 of workgroup 1)`, without the axes that the launch does not use. */
export function threadText(launch: Grid, index: number): string {
  const { global, local, workgroup } = threadOf(launch, index);
  return `thread ${idText(launch, global)} (local ${idText(launch, local)} of workgroup ${idText(launch, workgroup)})`;
}
