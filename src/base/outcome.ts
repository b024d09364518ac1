import { error, type Diagnostic, type Fix, type Span } from './diagnostic.ts';

/** A value, or what in the user's files stands in its way. */
export type Outcome<T> = { ok: true; value: T } | { ok: false; problems: Diagnostic[] };

/** Unwinds deep code to the nearest `attempt`, which turns it back into a value. */
class Refusal extends Error {
  constructor(readonly problems: Diagnostic[]) {
    super(problems[0]?.message);
  }
}

export function refuse(code: string, message: string, at: Span, fix?: Fix): never {
  throw new Refusal([error(code, message, at, fix)]);
}

export function refuseAll(problems: Diagnostic[]): never {
  throw new Refusal(problems);
}

/** The value of an outcome; its problems unwind to the nearest `attempt`. */
export function need<T>(outcome: Outcome<T>): T {
  return outcome.ok ? outcome.value : refuseAll(outcome.problems);
}

export function isRefusal(thrown: unknown): thrown is Refusal {
  return thrown instanceof Refusal;
}

function caught(thrown: unknown): Outcome<never> {
  if (isRefusal(thrown)) return { ok: false, problems: thrown.problems };
  throw thrown;
}

export function attempt<T>(work: () => T): Outcome<T> {
  try {
    return { ok: true, value: work() };
  } catch (thrown) {
    return caught(thrown);
  }
}

export async function attemptAsync<T>(work: () => Promise<T>): Promise<Outcome<T>> {
  try {
    return { ok: true, value: await work() };
  } catch (thrown) {
    return caught(thrown);
  }
}
