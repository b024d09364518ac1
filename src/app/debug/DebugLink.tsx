import type { JSX } from 'react';
import type { Diagnostic } from '../../base/diagnostic.ts';
import { EMBEDDED } from '../share/link-state.ts';
import { isDebuggable, startDebugging, type DebugOrigin } from './control.ts';

/** Leads from a finding to the thread and the step that caused it. An embedded page has no Debug tab. */
export function DebugLink({ finding, on }: { finding: Diagnostic; on: DebugOrigin | undefined }): JSX.Element | null {
  if (EMBEDDED || !on || !isDebuggable(finding)) return null;
  return (
    <button className="link" onClick={() => startDebugging(on, { kind: 'finding', finding })}>
      Debug
    </button>
  );
}
