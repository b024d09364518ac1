import {
  AssayError,
  loadWesl,
  lowerProject,
  selectionMistake,
  type LoweredModule,
  type Selection,
} from '../../index.ts';
import { loadFolder } from '../../node/folder.ts';
import type { CommandOutput } from '../output.ts';
import { formatConfig } from '../results.ts';
import { paint, printable, printableLines } from '../terminal.ts';

/** The heading is a comment, so that the output for one module is a WGSL file. */
function moduleLines(module: LoweredModule, index: number, all: LoweredModule[]): string[] {
  const { kernel, variant, case: name, dtypes, config, step, label, wgsl } = module;
  const several = step > 0 || (all[index + 1]?.step ?? 0) > 0;
  const position = several ? `step ${step}: ${label}` : '';
  const parts = [kernel, variant, name, dtypes.join(' '), formatConfig(config), position];
  return [paint('bold', printable(`// ${parts.filter(Boolean).join(' · ')}`)), ...printableLines(wgsl.trimEnd()), ''];
}

export async function lower(folder: string, selection: Selection): Promise<CommandOutput> {
  const { project, diagnostics: skipped } = loadFolder(folder);
  await loadWesl(project);
  const mistake = selectionMistake(project, selection);
  if (mistake !== undefined) throw new AssayError('usage', mistake);
  const { modules, diagnostics } = lowerProject(project, selection);
  return {
    document: { modules: modules.map((module) => ({ ...module, map: undefined })) },
    lines: () => modules.flatMap(moduleLines),
    diagnostics: [...skipped, ...diagnostics],
    folder,
  };
}
