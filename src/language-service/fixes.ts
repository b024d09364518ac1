import { distinct, type Diagnostic } from '../base/diagnostic.ts';
import { capture, unwrap } from '../base/outcome.ts';
import { kindOf } from '../base/project.ts';
import { resolveContract } from '../contract/resolve.ts';
import { planVariant } from '../plan/planner.ts';
import { mentionsOf } from './contract/mentions.ts';
import { spanHolds } from './text.ts';
import type { CursorQuery } from './types.ts';
import { userOf } from './users.ts';

/** The diagnostics on a line that carry a fix, the cursor's first. They are found afresh, since a fix for older text would do damage. */
export function fixable(query: CursorQuery): Diagnostic[] {
  const found =
    kindOf(query.file) === 'contract'
      ? resolveContract(query.file, query.project).diagnostics
      : planningDiagnostics(query);
  return distinct(
    found.filter((diagnostic) => diagnostic.fix && diagnostic.file === query.file && diagnostic.line === query.line),
  ).sort((a, b) => Number(spanHolds(b, query)) - Number(spanHolds(a, query)));
}

function planningDiagnostics(query: CursorQuery): Diagnostic[] {
  const [mention] = mentionsOf(query);
  const user = mention && userOf(query, mention);
  if (!user) return [];
  const planned = capture(() => planVariant(query.project, unwrap(user.workload), user.variant));
  return planned.ok ? planned.value.warnings : planned.diagnostics;
}
