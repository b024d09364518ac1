import type { Problem, Type } from './data.ts';

/** Something to time, whose inputs are on the device. What it holds is freed with its page or process. */
export interface Entrant {
  device: GPUDevice;
  /** Does all the work of one call, or queues it, and gives the buffer that will hold the result, dense. */
  call(): GPUBuffer | Promise<GPUBuffer>;
  /** Submits what the library has put off. */
  flush?(): void;
  /** Of the result's elements, and the byte where they start. */
  type: Type;
  offset?: number;
}

/** One way to have a library compute a kernel. */
export interface Way {
  name: string;
  /** The result has the contract's axes in this order. */
  axes?: number[];
  open(): Promise<Entrant>;
  /** Tried only if this one fails. */
  fallback?: Way;
}

/** Starts a library, and gives its ways for a kernel; or why it has none. */
export type Peer = (kernel: string, problem: Problem) => Promise<Way[] | string>;

export const NO_RECIPE = 'the benchmark has no recipe for this kernel';
