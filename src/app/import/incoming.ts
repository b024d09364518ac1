// Files that join the open project, and what is offered for those that no contract names.
import type { Diagnostic } from '../../base/diagnostic.ts';
import { kindOf } from '../../base/project.ts';
import { offer } from '../files/actions.ts';
import { addFromDisk, type Clash, type Incoming } from '../files/add.ts';
import { faultText, notify, usePage, type PastedFile } from '../session/page.ts';
import { core } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';
import { isImage, readGiven } from './given.ts';
import { askFor, hasEntryPoint, openDrafted } from './pasted.ts';

/** `dropped` are the files that came with the shader. */
function offerDraft(path: string, dropped: string[]): void {
  const fail = (why: string): void =>
    notify({ key: 'draft', tone: 'error', text: `No contract was drafted for \`${path}\`. ${why}` });
  const draft = async (): Promise<void> => {
    const texts = new Map([...useSession.getState().project].filter(([name]) => kindOf(name) !== 'data'));
    if (!texts.has(path)) return fail('It is no longer in the project.');
    const { project, diagnostics, missing } = await openDrafted(texts, path);
    if (project) return;
    const [{ file, line, message }] = diagnostics as [Diagnostic];
    if (missing.length === 0) return fail(`${file === path ? 'Line' : `\`${file}\`, line`} ${line}: ${message}`);
    const files = [...new Set([path, ...dropped])].map((name) => ({ name, text: texts.get(name) }));
    // What was pasted earlier stays, as a file that nothing includes.
    const earlier = usePage
      .getState()
      .pasted.flatMap(({ name, text }) => (text ? { name: name || 'pasted.wgsl', text } : []));
    const kept = earlier.filter((one) => !files.some(({ name }) => name === one.name));
    askFor(missing, [...files.filter((one): one is PastedFile => typeof one.text === 'string'), ...kept]);
  };
  const run = (): void => void draft().catch((thrown: unknown) => fail(faultText(thrown)));
  offer('draft', `No contract names \`${path}\`, so it does not run.`, { label: 'Draft one in a new project', run });
}

export async function sortOut(incoming: Incoming[], clash: Clash): Promise<void> {
  const { project, closed } = useSession.getState();
  // Data that comes with a contract, or in a folder, is most likely in its place already.
  const loose = !incoming.some(({ path }) => kindOf(path) === 'contract' || path.includes('/'));
  const named = loose && incoming.some(({ path }) => kindOf(path) === 'data') ? await core().namedFiles() : null;
  const unnamed = (path: string): boolean =>
    named !== null && (!named.includes(path) || (clash === 'keep both' && project.has(path)));
  const needsConverting = ({ path, file }: Incoming): boolean => isImage(file) && !/\.(png|jpe?g)$/i.test(path);
  const offered = incoming.filter((one) => needsConverting(one) || (kindOf(one.path) === 'data' && unnamed(one.path)));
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

  const now = useSession.getState().project;
  const added = [...now.keys()].filter((path) => !project.has(path));
  const shaders = added.filter((path) => kindOf(path) === 'wgsl');
  const running = shaders.length > 0 ? await core().namedFiles() : null;
  const orphans = shaders.filter((path) => running?.includes(path) === false);
  const orphan = orphans.find((path) => hasEntryPoint(now.get(path))) ?? orphans[0];
  if (orphan && !closed.aborted) offerDraft(orphan, added);
}
