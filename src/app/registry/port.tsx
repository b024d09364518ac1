import type { JSX } from 'react';
import { WEBGPU } from '../../contract/vocabulary.ts';
import type { Fence } from '../../engine/queries/sections.ts';
import { isDtype } from '../../tensor/dtype.ts';
import { faultText, notify, showPanel } from '../session/page.ts';
import { core } from '../session/scheduler.ts';
import { openAsWork } from '../workspace/open.ts';

export async function openPort(fence: Fence): Promise<void> {
  try {
    const project = await core().portOf(fence);
    if (!project) return notify({ key: 'port', tone: 'error', text: 'The section has changed. Try again.' });
    const text = 'The port is a new project. It fails until you fill in both `kernel.wgsl` and `reference.js`.';
    openAsWork(project, 'new', text);
    showPanel('Results');
  } catch (thrown) {
    notify({ key: 'port', tone: 'error', text: faultText(thrown) });
  }
}

interface Props extends Fence {
  backend: string;
  dtypes: string[];
}

/** Shown for a record of another backend that has a dtype that runs. */
export function PortLink({ file, line, backend, dtypes }: Props): JSX.Element | null {
  if (backend === WEBGPU || !dtypes.some(isDtype)) return null;
  return (
    <button
      className="link port"
      title="Port to WebGPU, as a new project"
      onClick={() => void openPort({ file, line })}
    >
      Port
    </button>
  );
}
