import { useState, type JSX } from 'react';
import type { CheckSummary } from '../../check/summary.ts';
import { PrintTable } from '../results/PrintTable.tsx';
import { useSession } from '../session/store.ts';
import { Picker } from '../ui/Picker.tsx';
import { selectionOf } from '../worker/outline.ts';
import { ReportSection } from './parts.tsx';
import type { Follow } from './since.ts';
import type { VariantReport } from './verdict.ts';

function Table({ prints, follow }: { prints: CheckSummary['prints']; follow: Follow }): JSX.Element {
  const [picked, setPicked] = useState(() => {
    const { outline, choice } = useSession.getState();
    const { case: name, dtypes } = selectionOf(outline?.kernels ?? [], choice);
    return prints.findIndex((one) => one.case === name && String(one.dtypes) === String(dtypes ?? one.dtypes));
  });
  const shown = prints[picked] ?? prints[0]!;
  return (
    <PrintTable prints={shown} follow={follow}>
      <Picker
        label="Printed on"
        options={prints}
        picked={shown}
        text={(one) => `${one.case} · ${one.dtypes.join(' ')}`}
        onPick={(one) => setPicked(prints.indexOf(one))}
      />
    </PrintTable>
  );
}

export function Prints({ report, follow }: { report: VariantReport; follow: Follow }): JSX.Element | null {
  const prints = report.summary?.prints ?? [];
  if (prints.length === 0 && !report.prints) return null;
  return (
    <ReportSection title="debug_print">
      {prints.length > 0 ? (
        <Table prints={prints} follow={follow} />
      ) : (
        <p>Nothing was printed. Calls are recorded on the written cases that are small enough to sanitize.</p>
      )}
    </ReportSection>
  );
}
