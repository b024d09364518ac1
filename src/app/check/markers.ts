// Hands a check's findings to the editor and to Problems, for as long as they hold.
import { distinct, type Diagnostic } from '../../base/diagnostic.ts';
import { isStale } from '../session/stale.ts';
import { useSession, watchSession } from '../session/store.ts';
import { followed, follower } from './since.ts';
import { faultOf, foundIn } from './verdict.ts';

function publish(): void {
  const session = useSession.getState();
  const { check, project, diagnostics, checkFindings } = session;
  const faults = new Set(diagnostics.map(faultOf));
  const findings: Diagnostic[] = [];
  for (const report of check.reports.filter((report) => !isStale(report, session))) {
    const follow = follower(report.project, project);
    for (const { finding, on } of foundIn(report)) {
      const now = followed(finding, follow);
      if (!follow(finding) || faults.has(faultOf(now))) continue;
      faults.add(faultOf(now));
      findings.push({ ...now, message: `${now.message}\nCheck found it in \`${on.variant}\`, on \`${on.case}\`.` });
    }
    findings.push(...(report.summary?.portability ?? []).flatMap((warning) => follow(warning) ?? []));
  }
  const next = distinct(findings);
  if (JSON.stringify(next) !== JSON.stringify(checkFindings)) useSession.setState({ checkFindings: next });
}

const INPUTS = ['check', 'known', 'project', 'diagnostics'] as const;

watchSession({
  onChange(now, before) {
    if (INPUTS.some((name) => now[name] !== before[name])) publish();
  },
});
