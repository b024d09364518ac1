/** One call of a reference. Plain data, so that it can cross into a sandbox. */
export interface ReferenceCall {
  /** An ES module without imports. */
  source: string;
  /** `default`, or the name after `::`. */
  exportName: string;
  /** The function's argument: operands, dims, params and `has_NAME`. The caller keeps its own arrays unchanged. */
  argument: Record<string, Float64Array | number | boolean>;
  /** The arrays of `argument` to hand back. */
  outputs: string[];
  timeLimitMs: number;
}

export type ReferenceReply =
  /** In the order of `outputs`, each as long as it went in. */
  | { ok: true; outputs: Float64Array[] }
  /** `line` and `column` count from 1 in `source`, where they are known. */
  | { ok: false; message: string; line?: number; column?: number };

/**
 * The host's way to run untrusted JavaScript. Whatever the reference does, this resolves within the time limit.
 * It rejects only when `signal` aborts, which also ends the reference.
 */
export type CallReference = (call: ReferenceCall, signal?: AbortSignal) => Promise<ReferenceReply>;
