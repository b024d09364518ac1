// What preprocessing finds out about a shader, beside its tokens.
import { isError, type Diagnostic, type Span } from '../../base/diagnostic.ts';
import { failWith } from '../../base/outcome.ts';
import type { Inactive } from './branches.ts';
import { LIMITS } from './limits.ts';
import type { Macro } from './macro.ts';

/** A name that a condition has tested, or that `#{NAME}` has asked for. */
interface Tested {
  /** The first such place. */
  span: Span;
  /** Whether it was defined there. */
  defined: boolean;
  /** Somewhere its value was wanted while it was no macro. */
  byValue: boolean;
}

interface Missing {
  /** As the directive has it. */
  written: string;
  /** Where the project would have it. Null where that is outside. */
  path: string | null;
  span: Span;
}

export class Notes {
  readonly diagnostics: Diagnostic[] = [];
  /** The files that came in, in order. */
  readonly files = new Set<string>();
  readonly missing: Missing[] = [];
  readonly tested = new Map<string, Tested>();
  /** Each definition that was reached, the contract's first. */
  readonly macros: Macro[] = [];
  readonly inactive: Inactive[] = [];
  /** The numbers that conditions compare dims with, or divide them by. */
  readonly numbers = new Set<number>();
  private errors = 0;

  test(name: string, span: Span, byValue: boolean, defined: boolean): void {
    const first = this.tested.get(name) ?? { span, defined, byValue };
    this.tested.set(name, { ...first, byValue: byValue || first.byValue });
  }

  /** Ends the work once there are enough errors, and drops warnings once there are as many. */
  report(diagnostic: Diagnostic): void {
    if (isError(diagnostic) && ++this.errors >= LIMITS.errors) failWith([diagnostic]);
    if (isError(diagnostic) || this.diagnostics.length < LIMITS.errors) this.diagnostics.push(diagnostic);
  }
}
