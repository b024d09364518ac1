// `assay test`: the library's `test` on each folder in turn, as one document and one JUnit report.
import { join } from 'node:path';
import { isError } from '../../base/diagnostic.ts';
import {
  AssayError,
  junitXml,
  open,
  type CheckDocument,
  type OpenOptions,
  type TestOptions,
} from '../../node/index.ts';
import { writeFiles } from '../../node/write.ts';
import { ENDING_SIGNALS, stoppable } from '../interrupt.ts';
import { diagnosticLines, unshown, type CommandOutput } from '../output.ts';
import { paint, printable, showStatus } from '../terminal.ts';
import { checkOutput, showProgress } from './kernels.ts';

type Options = TestOptions & Pick<OpenOptions, 'adapter'>;

/** A folder whose test could not start has no adapter. */
type Tested = Omit<CheckDocument, 'adapter'> & Partial<CheckDocument> & { folder: string };

function unstarted(folder: string, thrown: unknown): Tested {
  if (thrown instanceof AssayError) return { folder, results: [], audits: [], diagnostics: thrown.diagnostics };
  throw thrown;
}

async function testEach(folders: string[], { adapter, ...options }: Options): Promise<Tested[]> {
  // All are read first, so that a misspelt folder is told at once.
  const projects = await Promise.all(folders.map((folder) => open(folder, { isolate: true, adapter })));
  const tested: Tested[] = [];
  for (const [i, project] of projects.entries()) {
    const folder = folders[i]!;
    try {
      tested.push({ folder, ...(await project.test({ ...options, onEvent: showProgress })) });
    } catch (thrown) {
      tested.push(unstarted(folder, thrown));
    }
    showStatus('');
    await project.close();
  }
  return tested;
}

/** The folder's part of the output, with its diagnostics in their place among several folders. */
function linesOf({ folder, adapter, ...report }: Tested): string[] {
  const output = adapter && checkOutput({ adapter, ...report }, folder);
  const others = unshown(report.diagnostics, output?.shown).flatMap((one) => diagnosticLines(one, folder));
  return [paint('bold', printable(join(folder, '/'))), ...(output?.lines?.() ?? []), ...others, ''];
}

function hasFailed({ results, diagnostics }: Tested): boolean {
  return diagnostics.some(isError) || results.some(({ verdict }) => verdict === 'fail' || verdict === 'error');
}

export async function test(folders: string[], { junit, ...options }: Options): Promise<CommandOutput> {
  const report = (suites: Tested[]): void => writeFiles(junit === undefined ? [] : [[junit, junitXml(suites)]]);
  // Until it is replaced, the report says this, so that no earlier one stands for a command that failed or was killed.
  report([unstarted('', new AssayError('stopped', 'The test did not finish. See the output of the command.'))]);
  const tested = await stoppable(ENDING_SIGNALS, (stop) => testEach([...new Set(folders)], { ...options, stop }));
  report(tested);

  const adapter = tested.find((one) => one.adapter)?.adapter;
  if (!adapter) throw AssayError.of(tested[0]!.diagnostics);
  const { folder, ...only } = tested[0]!;
  if (tested.length === 1) return checkOutput({ ...only, adapter }, folder);

  const gathered = <Item>(itemsOf: (one: Tested) => Item[]): Item[] =>
    tested.flatMap((one) => itemsOf(one).map((item) => ({ folder: one.folder, ...item })));
  const document = { adapter, results: gathered((one) => one.results), audits: gathered((one) => one.audits) };
  const diagnostics = gathered((one) => one.diagnostics);
  const failed = tested.filter(hasFailed).map((one) => one.folder);
  const tally = `${tested.length - failed.length} of ${tested.length} folders passed.`;
  const summary = printable(failed.length > 0 ? `${tally} These did not: ${failed.join(', ')}` : tally);
  const lines = (): string[] => [...tested.flatMap(linesOf), summary];
  return { document, lines, diagnostics, shown: diagnostics, failed: failed.length > 0 };
}
