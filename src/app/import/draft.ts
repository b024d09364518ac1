import type { Diagnostic } from '../../base/diagnostic.ts';
import { showFile } from '../session/files.ts';
import { showPanel } from '../session/page.ts';
import { core } from '../session/scheduler.ts';
import { openAsWork } from '../workspace/open.ts';

/** Opens a shader and its drafted contract as a new project. Resolves to why not, if not. */
export async function openDrafted(wgsl: string, title?: string): Promise<Diagnostic | undefined> {
  const drafted = await core().draft(wgsl, title);
  if (!drafted.ok) return drafted.diagnostics[0];
  openAsWork(drafted.value, 'new', 'Opened the shader as a new project. Its contract says what was guessed.');
  showFile('contract.fkc.md');
  showPanel('Results');
}
