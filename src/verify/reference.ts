import { counted } from '../base/count.ts';
import type { Values } from '../tensor/values.ts';

/** One call of a reference, or of a `generate` or `verify` function. Plain data, so that it can cross into a sandbox. */
export interface ReferenceCall {
  /** An ES module without imports. */
  source: string;
  /** `default`, or the name after `::`. */
  exportName: string;
  /** The function's argument: operands, dims, params and `has_NAME`. The function gets a Float64Array of its own for each array. A name such as `ps.pos` becomes a member of an object. */
  argument: Record<string, Values | number | boolean>;
  /** The arrays of `argument` to hand back. */
  outputs: string[];
  timeLimitMs: number;
  /** Four words, from which the argument gets a `random()`. */
  random?: number[];
}

export type ReferenceReply = { logs?: string[] } &
  /** In the order of `outputs`, each as long as it went in. */
  (
    | { ok: true; outputs: Float64Array[]; returnedFalse?: true }
    /**
     * `line` and `column` count from 1 in `source`, where they are known. `stopped`: it ran out of time or memory.
     * `thrown` is what the function itself threw, once it was loaded.
     */
    | { ok: false; message: string; line?: number; column?: number; stopped?: boolean; thrown?: string }
  );

/** Above what node/sandbox/console.js keeps, which a reference can tamper with. */
const MAX_LOG = { lines: 100, characters: 2 ** 16 };

/** What a sandbox's `console` has kept: whole lines, and how many more there were. */
export interface Logged {
  text: string;
  dropped: number;
}

export function logsOf({ text, dropped }: Logged): Pick<ReferenceReply, 'logs'> {
  const lines = text.slice(0, MAX_LOG.characters).split('\n').slice(0, -1).slice(0, MAX_LOG.lines);
  if (dropped > 0) lines.push(`… and ${counted(dropped, 'more line')}.`);
  return lines.length > 0 ? { logs: lines } : {};
}

/**
 * The host's way to run untrusted JavaScript. Whatever the reference does, this resolves within the time limit.
 * It rejects only when `signal` aborts, which also ends the reference.
 */
export type CallReference = (call: ReferenceCall, signal?: AbortSignal) => Promise<ReferenceReply>;
