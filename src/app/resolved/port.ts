import { causeOf, notify, showPanel } from '../session/page.ts';
import { core } from '../session/scheduler.ts';
import type { Fence } from '../worker/sections.ts';
import { openAsWork } from '../workspace/open.ts';

export async function openPort(fence: Fence): Promise<void> {
  try {
    const project = await core().portOf(fence);
    if (!project) return notify({ topic: 'port', tone: 'error', text: 'The section has changed. Try again.' });
    const text = 'The port is a new project. It fails until you fill in both `kernel.wgsl` and `reference.js`.';
    openAsWork(project, 'new', text);
    showPanel('Results');
  } catch (thrown) {
    notify({ topic: 'port', tone: 'error', text: `A fault in Assay itself (${causeOf(thrown)}).` });
  }
}
