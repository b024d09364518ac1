// Hands a check's findings to the editor and to Problems, for as long as they hold.
import { distinct, type Diagnostic } from '../../base/diagnostic.ts';
import { useRun } from '../runs/store.ts';
import { useWorkspace } from '../workspace/store.ts';
import { useChecking } from './activity.ts';
import { faultOf, foundIn } from './exam.ts';
import { followed, follower, isStale } from './since.ts';
import { useChecks } from './store.ts';

function publish(): void {
  const { reports, known } = useChecks.getState();
  const { project } = useWorkspace.getState();
  const faults = new Set(useRun.getState().diagnostics.map(faultOf));
  const findings: Diagnostic[] = [];
  for (const report of reports.filter((report) => !isStale(report, known, project))) {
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
  if (JSON.stringify(next) !== JSON.stringify(useChecking.getState().findings))
    useChecking.setState({ findings: next });
}

useChecks.subscribe(publish);
useWorkspace.subscribe((now, before) => now.project !== before.project && publish());
useRun.subscribe((now, before) => now.diagnostics !== before.diagnostics && publish());
