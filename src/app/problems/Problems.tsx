import './problems.css';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { useState, type JSX } from 'react';
import { isError, type Diagnostic } from '../../base/diagnostic.ts';
import { isDebuggable, type DebugOrigin } from '../debug/control.ts';
import { DebugLink } from '../debug/DebugLink.tsx';
import { OfflineStatus } from '../offline/OfflineStatus.tsx';
import { isStale } from '../session/stale.ts';
import { useSession } from '../session/store.ts';
import { ProblemList } from './ProblemList.tsx';

/** The result that a problem is a finding of. A check's finding has had words added, and may have moved with its line. */
function originOf(problem: Diagnostic): DebugOrigin | undefined {
  if (!isDebuggable(problem)) return undefined;
  const session = useSession.getState();
  const made = [...session.rows, ...session.check.reports].filter((one) => !isStale(one, session));
  return made
    .flatMap((one) => ('result' in one ? one.result : one.results))
    .find(({ findings }) =>
      findings.some(({ file, message }) => file === problem.file && problem.message.startsWith(message)),
    );
}

/** One line that keeps its height as problems come and go, so that the editor stays still. It opens to the whole list. */
export function Problems(): JSX.Element {
  const ofRun = useSession(({ diagnostics }) => diagnostics);
  const ofCheck = useSession(({ checkFindings }) => checkFindings);
  const diagnostics = [...ofRun, ...ofCheck].sort((a, b) => Number(isError(b)) - Number(isError(a)));
  const stale = useSession((session) => isStale({ run: session.diagnosticsRun }, session));
  const [open, setOpen] = useState(false);
  return (
    <section className="problems" aria-label="Problems" data-open={open} data-stale={stale || undefined}>
      <button className="button quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
        {open ? <ChevronDown /> : <ChevronUp />}
        Problems ({diagnostics.length})
      </button>
      <div className="problems-body">
        <ProblemList
          diagnostics={open ? diagnostics : diagnostics.slice(0, 1)}
          extra={(finding) => !stale && <DebugLink finding={finding} on={originOf(finding)} />}
        />
      </div>
      {!open && <OfflineStatus />}
    </section>
  );
}
