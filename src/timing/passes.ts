// From batches to compute passes, and from passes to submits that are short enough for any driver.
import type { Batch, DispatchRange } from './clock.ts';

export interface Pass {
  batch: Batch;
  executions: number;
  range: DispatchRange | undefined;
  /** Which of the batch's `ranges` its time counts for. */
  part: number;
  /** These executions end with it. */
  last: boolean;
  costNs: number;
}

/** Windows resets a GPU that one submit holds for 2 s. This leaves room for a device that slows down sixfold. */
const SUBMIT_NS = 2.5e8;
/** An execution that is too long for a submit is cut into at most this many. */
const MOST_PIECES = 64;
/** A query set holds 4,096 timestamps. */
export const PASSES_IN_A_SUBMIT = 2048;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/**
 * Passes that are alike could fall in step with a rounded clock, and all be rounded the same way. So each has from a half
 * to all of the most that it may have, in a sequence that never repeats.
 */
function passSizes(size: number, most: number): number[] {
  if (size <= most) return [size];
  const sizes: number[] = [];
  for (let left = size; left > 0; left -= sizes.at(-1)!)
    sizes.push(Math.min(left, Math.ceil((most * (2 - ((sizes.length * GOLDEN_RATIO) % 1))) / 2)));
  return sizes;
}

function piecesOf({ start, end }: DispatchRange, length: number): DispatchRange[] {
  const pieces: DispatchRange[] = [];
  for (let at = start; at < end; at += length) pieces.push({ start: at, end: Math.min(end, at + length) });
  return pieces;
}

/** No driver resets a `software` adapter, so there an execution is never cut. */
export function passesOf(batch: Batch, software: boolean): Pass[] {
  const { benchmark, size, costNs, ranges } = batch;
  const { dispatches, divisible, perPass } = benchmark;
  const isCut = divisible && !software && costNs > SUBMIT_NS;
  const pieces = (ranges ?? [undefined]).flatMap((range, part) => {
    if (!isCut) return [{ range, part }];
    const cut = piecesOf(range ?? { start: 0, end: dispatches }, Math.ceil(dispatches / MOST_PIECES));
    return cut.map((piece) => ({ range: piece, part }));
  });
  const most = Math.max(1, Math.min(perPass, Math.floor(SUBMIT_NS / costNs)));
  return passSizes(size, most).flatMap((executions) =>
    pieces.map((piece, i) => ({
      ...piece,
      batch,
      executions,
      last: i === pieces.length - 1,
      // Any one piece may be most of the execution.
      costNs: isCut ? costNs : (executions * costNs) / pieces.length,
    })),
  );
}

export function submitsOf(passes: Pass[]): Pass[][] {
  const submits: Pass[][] = [];
  let costNs = Infinity;
  for (const pass of passes) {
    costNs += pass.costNs;
    if (costNs > SUBMIT_NS || submits.at(-1)!.length === PASSES_IN_A_SUBMIT) {
      submits.push([]);
      costNs = pass.costNs;
    }
    submits.at(-1)!.push(pass);
  }
  return submits;
}

export function reserveFor(batches: Batch[]): void {
  for (const { benchmark, size } of batches) benchmark.reserve(Math.min(size, benchmark.perPass));
}

export function encodePass(encoder: GPUCommandEncoder, planned: Pass, descriptor?: GPUComputePassDescriptor): void {
  const pass = encoder.beginComputePass(descriptor);
  planned.batch.benchmark.encode(pass, planned.executions, planned.range);
  pass.end();
}

export function finishPass(encoder: GPUCommandEncoder, { batch, executions, last }: Pass): void {
  if (last) batch.benchmark.finish(encoder, executions);
}
