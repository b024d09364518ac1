import { distinct } from '../../base/diagnostic.ts';
import type { Selection } from '../../engine/types.ts';
import { loadFolder } from '../../node/folder.ts';
import { runApart } from '../engine/client.ts';
import type { Output } from '../output.ts';
import { resultLines } from '../results.ts';

export async function run(folder: string, selection: Selection): Promise<Output> {
  const { project, diagnostics: skipped } = loadFolder(folder);
  const { adapter, results, diagnostics } = await runApart({ project, selection });
  return {
    document: { adapter, results },
    lines: () => resultLines(adapter, results, folder),
    diagnostics: distinct([...skipped, ...diagnostics]),
    shown: results.flatMap((result) => result.findings),
    folder,
    failed: results.some(({ verdict }) => verdict === 'fail' || verdict === 'error'),
  };
}
