import type { Code } from './codes.ts';
import { error, startOf, type Diagnostic, type Fix, type Span } from './diagnostic.ts';

/** A value, or what in the user's files stands in its way. */
export type Outcome<T> = { ok: true; value: T } | { ok: false; diagnostics: Diagnostic[] };

/** Unwinds deep code to the nearest `capture`, which turns it back into a value. */
class Failure extends Error {
  constructor(readonly diagnostics: Diagnostic[]) {
    super(diagnostics[0]?.message);
  }
}

/** A command, or a call of the library, cannot do anything at all. A command then ends with status 2. */
export class AssayError extends Error {
  override readonly name = 'AssayError';
  /** The first has this error's code and message. */
  diagnostics: Diagnostic[];

  constructor(
    readonly code: Code,
    message: string,
    file = '',
  ) {
    super(message);
    this.diagnostics = [error(code, message, startOf(file))];
  }

  static of(diagnostics: Diagnostic[]): AssayError {
    return Object.assign(new AssayError(diagnostics[0]!.code, diagnostics[0]!.message), { diagnostics });
  }
}

export function fail(code: Code, message: string, at: Span, fix?: Fix): never {
  throw new Failure([error(code, message, at, fix)]);
}

export function failWith(diagnostics: Diagnostic[]): never {
  throw new Failure(diagnostics);
}

/** The value of an outcome; its diagnostics unwind to the nearest `capture`. */
export function unwrap<T>(outcome: Outcome<T>): T {
  return outcome.ok ? outcome.value : failWith(outcome.diagnostics);
}

export function isFailure(thrown: unknown): thrown is Failure {
  return thrown instanceof Failure;
}

function caught(thrown: unknown): Outcome<never> {
  if (isFailure(thrown)) return { ok: false, diagnostics: thrown.diagnostics };
  throw thrown;
}

export function capture<T>(work: () => T): Outcome<T> {
  try {
    return { ok: true, value: work() };
  } catch (thrown) {
    return caught(thrown);
  }
}

export async function captureAsync<T>(work: () => Promise<T>): Promise<Outcome<T>> {
  try {
    return { ok: true, value: await work() };
  } catch (thrown) {
    return caught(thrown);
  }
}
