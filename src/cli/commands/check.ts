import { distinct } from '../../base/diagnostic.ts';
import type { Selection } from '../../engine/types.ts';
import { loadFolder } from '../../node/folder.ts';
import { claimLines } from '../claims.ts';
import { checkApart } from '../engine/client.ts';
import type { Output } from '../output.ts';
import { resultLines } from '../results.ts';

export async function check(
  folder: string,
  { seed = 1, ...selection }: Selection & { seed?: number },
): Promise<Output> {
  const { project, diagnostics: skipped } = loadFolder(folder);
  const { adapter, results, audits, diagnostics } = await checkApart({ project, selection, checking: { seed } });
  const written = results.filter(({ generated }) => !generated);
  return {
    document: { adapter, results, audits },
    lines: () => [...resultLines(adapter, written, folder), ...claimLines(audits, results, folder)],
    diagnostics: distinct([...skipped, ...diagnostics]),
    shown: [...results.flatMap(({ findings }) => findings), ...audits.flatMap(({ portability }) => portability)],
    folder,
    failed: results.some(({ verdict }) => verdict === 'fail' || verdict === 'error'),
  };
}
