import type { JSX } from 'react';
import { rewriteFiles } from '../files/actions.ts';
import { notify } from '../session/page.ts';
import { core } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';

async function addReference(kernel: string): Promise<void> {
  const refuse = (why: string): void =>
    notify({ key: 'reference', tone: 'error', text: `No reference was added. ${why}` });
  const { project } = useSession.getState();
  const added = await core().addReference(kernel);
  if (useSession.getState().project !== project) refuse('The text changed meanwhile.');
  else if (added.ok) rewriteFiles(added.value.files, added.value.at);
  else refuse(added.diagnostics[0]!.message);
}

export function AddReference({ kernel }: { kernel: string }): JSX.Element {
  return (
    <button className="link" onClick={() => void addReference(kernel)}>
      Add a reference
    </button>
  );
}
