// What becomes of files from disk. A ledger goes to the registry. A folder of contracts, or several contracts, open as a
// project of their own, and leave the one on screen as it is. So does a zip. An image, or an array that no case names, is
// offered as an input. Anything else joins the open project.
import { counted } from '../../base/count.ts';
import { isError } from '../../base/diagnostic.ts';
import {
  contentOf,
  contractsOf,
  isPassedOver,
  kindOf,
  normalPath,
  pathMistake,
  withNormalPaths,
  type FileContent,
  type Project,
} from '../../base/project.ts';
import { almostContract, folderProjectAsync, isAlmostContract } from '../../contract/folder.ts';
import { LEDGER_BYTES } from '../../contract/limits.ts';
import { listingMistake, mebibytes, spelledTwice } from '../../share/listing.ts';
import { followIncludes, Listing } from '../../wgsl/preprocess/includes.ts';
import { sortOut } from '../import/incoming.ts';
import { addPasted } from '../import/pasted.ts';
import { showView } from '../registry/browsing.tsx';
import { dismiss, notify, showPanel, usePage } from '../session/page.ts';
import { core } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';
import { openAsWork } from '../workspace/open.ts';
import { naming, warnOfLeftOut, type Clash, type Incoming } from './add.ts';
import { openZip } from './deferred.ts';

/** A file that was dropped or picked, or lies in such a folder. Most of a folder's are never opened. */
interface Found {
  path: string;
  open(): Promise<File>;
}

/** Entries of dropped folders, of any kind, so that a whole disk is given up on. */
const ENTRIES = 500_000;

const inFolder = ({ path }: Found): boolean => path.includes('/');
const isContract = ({ path }: Found): boolean => kindOf(path) === 'contract';
const isZip = ({ path }: Found): boolean => /^[^/]+\.zip$/i.test(path);
const isLedger = ({ path }: Found): boolean => /^[^/]+\.json$|ledger[^/]*\.json$/i.test(path);

export async function unfold(dropped: (File | FileSystemEntry)[]): Promise<Found[]> {
  const found: Found[] = [];
  const queue = [...dropped];
  for (const item of queue) {
    if (queue.length > ENTRIES) throw new Error(`the folder holds more than ${counted(ENTRIES, 'item')}`);
    if (item instanceof File) found.push({ path: item.name, open: async () => item });
    else if (item.isDirectory) {
      const reader = (item as FileSystemDirectoryEntry).createReader();
      const next = (): Promise<FileSystemEntry[]> => new Promise((done, fail) => reader.readEntries(done, fail));
      // Each call gives at most a hundred.
      for (let batch = await next(); batch.length > 0; batch = await next())
        queue.push(...batch.filter(({ name }) => !isPassedOver(name)));
    } else {
      const open = (): Promise<File> => new Promise((done, fail) => (item as FileSystemFileEntry).file(done, fail));
      found.push({ path: item.fullPath.slice(1), open });
    }
  }
  return found;
}

function incomingOf(files: Found[]): Promise<Incoming[]> {
  return Promise.all(files.map(async ({ path, open }) => ({ path: normalPath(path), file: await open() })));
}

async function loadLedger({ open }: Found): Promise<boolean> {
  const file = await open();
  const ledger = file.size <= LEDGER_BYTES && { name: file.name, text: await file.text() };
  const problem = ledger ? await core().ledgerMistake(ledger) : `as it is over ${mebibytes(LEDGER_BYTES)}.`;
  if (!ledger || problem) {
    notify({ key: 'ledger', tone: 'error', text: `\`${file.name}\` was refused as a ledger ${problem}` });
    return false;
  }
  dismiss('ledger');
  usePage.setState({ ledger });
  return true;
}

/** Resolves to why not, as a clause, where a project could not hold these files. */
async function readAll(files: Found[]): Promise<Project | string> {
  const opened = await Promise.all(files.map(async ({ path, open }) => ({ path, file: await open() })));
  const problem = listingMistake(opened.map(({ path, file }) => ({ path, size: file.size })));
  if (problem) return problem;
  const contents = opened.map(async ({ path, file }): Promise<[string, FileContent]> => {
    return [path, contentOf(path, new Uint8Array(await file.arrayBuffer()))];
  });
  return new Map(await Promise.all(contents));
}

async function openProject(found: Found[]): Promise<void> {
  const refuse = (why: string): void => notify({ key: 'disk', tone: 'error', text: `Nothing was opened: ${why}.` });
  const top = `${found[0]!.path.split('/')[0]}/`;
  const cut = found.every(({ path }) => path.startsWith(top)) ? top.length : 0;
  const all = found.map((file) => ({ ...file, path: file.path.slice(cut), byHand: !inFolder(file) }));
  const isSound = ({ path }: Found): boolean => !pathMistake(path);
  const byPath = new Map(all.map((file) => [file.path, file]));
  const { paths, diagnostics } = await folderProjectAsync([...byPath.keys()], async (asked) => {
    const contents = await readAll(asked.map((path) => byPath.get(path)!).filter(isSound));
    // They are in the project, which is then refused as a whole.
    return typeof contents === 'string' ? new Map() : contents;
  });
  const twice = diagnostics.find(isError);
  if (twice) return refuse(spelledTwice(twice.file));
  const named = new Set(paths);
  const wanted = all.filter(({ path, byHand }) => named.has(path) || (byHand && !isAlmostContract(path)));
  const project = await readAll(wanted.filter(isSound));
  if (typeof project === 'string') return refuse(project);
  const [bad, ...worse] = wanted.filter((file) => !isSound(file));
  const unnamed = all.filter(({ path, byHand }) => kindOf(path) && !byHand && !named.has(path));
  const rest = naming(
    'Left out, as no contract names them',
    unnamed.map(({ path }) => path),
  );
  // Before the warnings, which would leave with the project that is on screen now.
  const opened = `Opened ${counted(project.size, 'file')} as a new project.`;
  if (project.size > 0) openAsWork(withNormalPaths(project), 'folder', opened, undefined, rest);
  if (bad) {
    const more = worse.length > 0 ? ` Nor were ${worse.length} more.` : '';
    const text = `\`${bad.path}\` was not added: its name ${pathMistake(bad.path)}.${more}`;
    notify({ key: 'disk', tone: 'error', text });
  }
  warnOfLeftOut(diagnostics);
  if (project.size === 0) return;
  if ([...project.keys()].some((path) => kindOf(path) === 'wgsl')) showPanel('Results');
  else showView('Coverage');
}

/** Those of `found` that its shaders, or the open project's, include. */
async function includedIn(found: Found[]): Promise<Set<string>> {
  const { project } = useSession.getState();
  const byPath = new Map(found.map((file) => [normalPath(file.path), file]));
  const all = new Map<string, unknown>([...project, ...byPath]);
  const shaders = [...all.keys()].filter((path) => kindOf(path) === 'wgsl');
  const search = followIncludes(shaders, contractsOf(project)[0] ?? '', new Listing(all));
  let step = search.next();
  while (!step.done) {
    const read = await readAll(step.value.flatMap((path) => byPath.get(path) ?? []));
    step = search.next(typeof read === 'string' ? project : new Map([...project, ...withNormalPaths(read)]));
  }
  return new Set(step.value.found.keys());
}

export async function receive(incoming: Found[], clash: Clash): Promise<void> {
  if (usePage.getState().pasting)
    return addPasted(await incomingOf(incoming.filter((one) => !inFolder(one) || kindOf(one.path) !== 'data')));
  const zip = incoming.find(isZip);
  if (zip) {
    dismiss('disk');
    await openZip(await zip.open());
    const text = `A zip opens as a project of its own, so only \`${zip.path}\` was taken.`;
    return incoming.length > 1 ? notify({ key: 'zip alone', tone: 'info', text, lasts: 'project' }) : undefined;
  }
  // A folder holds all sorts, and only a file that was named deserves a complaint.
  const visible = incoming.filter((one) => !inFolder(one) || !one.path.split('/').slice(1).some(isPassedOver));
  const ledgers = visible.filter(isLedger);
  const almost = visible.filter(({ path }) => isAlmostContract(path));
  const contracts = visible.filter(isContract);
  const ownProject = contracts.length > 1 || contracts.some(inFolder);
  const included = !ownProject && visible.some(inFolder) ? await includedIn(visible) : undefined;
  const isWanted = ({ path }: Found): boolean => kindOf(path) !== undefined || !!included?.has(normalPath(path));
  const files = visible.filter((one) => !isLedger(one) && (inFolder(one) ? isWanted(one) : !almost.includes(one)));
  if (!ownProject) warnOfLeftOut(almost.map(({ path }) => almostContract(path)));
  if (files.length + ledgers.length + almost.length === 0)
    return notify({
      key: 'disk',
      tone: 'error',
      text: 'The folder holds no contract, shader, reference, data file or ledger.',
    });

  dismiss('disk');
  if (ownProject) await openProject(visible.filter((one) => !isLedger(one)));
  // A folder whose contract is misnamed was meant as a project, and not as files for the open one.
  else if (!almost.some(inFolder)) await sortOut(await incomingOf(files), clash);
  if (!ledgers[0] || !(await loadLedger(ledgers[0]))) return;
  if (!ownProject) showView('Ledger');
  else
    notify({
      key: 'ledger',
      tone: 'info',
      text: `\`${ledgers[0].path}\` is loaded as the ledger.`,
      action: { label: 'Show', run: () => showView('Ledger') },
    });
  if (ledgers.length > 1)
    notify({
      key: 'ledger',
      tone: 'info',
      text: `One ledger is used at a time, and that is \`${ledgers[0].path}\`.`,
    });
}
