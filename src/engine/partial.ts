// What a request has to show when it ends early, because it was stopped or its process died: its events so far.
import type { Diagnostic } from '../base/diagnostic.ts';
import type { CheckSummary } from '../check/summary.ts';
import type { Decision } from '../tune/types.ts';
import { errorsOf, keyOf, type Result } from '../verify/result.ts';
import type { EventOf, RequestKind, ValueOf } from './protocol.ts';

export class PartialValue {
  /** A run reports a result again once it is timed. */
  private readonly results = new Map<string, Result>();
  private readonly audits: CheckSummary[] = [];
  private readonly decisions: Decision[] = [];

  add(event: EventOf): void {
    if (event.kind === 'summary') this.audits.push(event.summary);
    if (event.kind === 'decision') this.decisions.push(event.decision);
    if (event.kind !== 'result') return;
    const result = { ...event.result };
    // Only an event has it.
    if ('written' in result) delete result.written;
    this.results.set(keyOf(result) + String('generated' in result && result.generated), result);
  }

  /** `why` says what ended it. */
  of(kind: RequestKind, why: Diagnostic[]): ValueOf {
    const { audits, decisions } = this;
    const results = [...this.results.values()];
    const diagnostics = [...errorsOf(results), ...why];
    if (kind === 'run') return { results, diagnostics };
    if (kind === 'check') return { results, audits, diagnostics };
    if (kind === 'tune') return { decisions, diagnostics };
    return kind === 'export' ? { made: null, diagnostics } : null;
  }
}
