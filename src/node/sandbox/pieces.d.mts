import type { ChildProcess } from 'node:child_process';

export interface Pieces {
  pieces: unknown[];
  last: boolean;
}

export function sendInPieces(
  channel: ChildProcess,
  head: object,
  arrays: Iterable<[string, ArrayLike<number>]>,
): Promise<void>;

export function receivePieces(message: Pieces, arrays: ReadonlyMap<string, Float64Array>): void;
