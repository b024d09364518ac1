// Files that join the open project, and what is offered for those that no contract names.
import type { Diagnostic } from '../../base/diagnostic.ts';
import { kindOf, notUtf8 } from '../../base/project.ts';
import { offer } from '../files/actions.ts';
import { addFromDisk, type Clash, type Incoming } from '../files/add.ts';
import { showFile } from '../session/files.ts';
import { causeOf, notify, showPanel } from '../session/page.ts';
import { core } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';
import { openAsWork } from '../workspace/open.ts';
import { isImage, readGiven } from './given.ts';

/** Opens a shader and its drafted contract as a new project. Resolves to why not, if not. */
export async function openDrafted(wgsl: string, title?: string): Promise<Diagnostic | undefined> {
  const drafted = await core().draft(wgsl, title);
  if (!drafted.ok) return drafted.diagnostics[0];
  openAsWork(drafted.value, 'new', 'Opened the shader as a new project. Its contract says what was guessed.');
  showFile('contract.fkc.md');
  showPanel('Results');
}

function offerDraft(path: string): void {
  const fail = (why: string): void =>
    notify({ key: 'draft', tone: 'error', text: `No contract was drafted for \`${path}\`. ${why}` });
  const run = (): void => {
    const wgsl = useSession.getState().project.get(path);
    if (typeof wgsl !== 'string') return fail(wgsl ? notUtf8(path) : 'It is no longer in the project.');
    openDrafted(wgsl, path.slice(path.lastIndexOf('/') + 1, -'.wgsl'.length)).then(
      (problem) => problem && fail(`Line ${problem.line}: ${problem.message}`),
      (thrown: unknown) => fail(`A fault in Assay itself (${causeOf(thrown)}).`),
    );
  };
  offer('draft', `No contract names \`${path}\`, so it does not run.`, { label: 'Draft one in a new project', run });
}

export async function sortOut(incoming: Incoming[], clash: Clash): Promise<void> {
  const { project, closed } = useSession.getState();
  // Data that comes with a contract, or in a folder, is most likely in its place already.
  const loose = !incoming.some(({ path }) => kindOf(path) === 'contract' || path.includes('/'));
  const named = loose && incoming.some(({ path }) => kindOf(path) === 'data') ? await core().namedFiles() : null;
  const unnamed = (path: string): boolean =>
    named !== null && (!named.includes(path) || (clash === 'keep both' && project.has(path)));
  const offered = incoming.filter(({ path, file }) => isImage(file) || (kindOf(path) === 'data' && unnamed(path)));
  await addFromDisk(
    incoming.filter((one) => !offered.includes(one)),
    clash,
  );

  for (const { file } of offered) {
    const problem = isImage(file) && (await readGiven(file));
    if (typeof problem === 'string')
      notify({ key: `disk ${file.name}`, tone: 'error', text: `\`${file.name}\` was not added: ${problem}.` });
    else useSession.setState(({ offered }) => ({ offered: [...offered, file] }));
  }

  const added = [...useSession.getState().project.keys()].filter(
    (path) => kindOf(path) === 'wgsl' && !project.has(path),
  );
  const running = added.length > 0 ? await core().namedFiles() : null;
  const orphan = added.find((path) => running?.includes(path) === false);
  if (orphan && !closed.aborted) offerDraft(orphan);
}
