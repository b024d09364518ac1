/** Below this many bytes, freeing memory early is not worth the pause. */
export const LARGE_BYTES = 2 ** 25;

/**
 * To be called before `bytes` are allocated. V8 frees a dead array only some allocations later, by when a large case has
 * taken twice its memory. So Assay's own process for the GPU exposes the collector. Other hosts have none to call.
 */
export function makeRoom(bytes: number): void {
  if (bytes >= LARGE_BYTES) (globalThis as { gc?: () => void }).gc?.();
}
