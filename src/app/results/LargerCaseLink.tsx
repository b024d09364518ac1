import type { JSX } from 'react';
import { formatDims } from '../../verify/format.ts';
import type { LargerCase } from '../../verify/larger.ts';
import { writeResult } from '../files/actions.ts';
import { notify } from '../session/page.ts';
import { choose } from '../session/runs.ts';
import { core } from '../session/scheduler.ts';
import { EMBEDDED } from '../share/link-state.ts';

/** A new case is `explicit`, so that it slows no check. */
async function take(kernel: string, larger: LargerCase): Promise<void> {
  if ('case' in larger) return choose({ kernel, case: larger.case });
  const params = Object.keys(larger.params).length > 0 && { params: larger.params };
  const added = core().addCase(kernel, { name: 'large', explicit: true, dims: larger.dims, ...params });
  const written = await writeResult(added, (text) => notify({ key: 'larger', tone: 'error', text }));
  if (written) choose({ kernel, case: written.name });
}

/** Leads from a time that is bound by the launch to a size at which it is not. */
export function LargerCaseLink({ kernel, larger }: { kernel: string; larger: LargerCase }): JSX.Element | null {
  const isWritten = 'case' in larger;
  if (EMBEDDED && !isWritten) return null;
  const title = isWritten ? undefined : `The new case has ${formatDims(larger.dims)}`;
  return (
    <button className="link" title={title} onClick={() => void take(kernel, larger)}>
      {isWritten ? `Use the case ${larger.case}` : 'Add a larger case'}
    </button>
  );
}
