// What becomes of files from disk. A ledger goes to the registry. A folder of contracts, or several contracts, open as a
// project of their own, and leave the one on screen as it is. So does a zip. An image, or an array that no case names, is
// offered as an input. Anything else joins the open project.
import { counted } from '../../base/count.ts';
import { contentOf, kindOf, pathProblem, type FileContent } from '../../base/project.ts';
import { LEDGER_BYTES } from '../../contract/registry/limits.ts';
import { listingProblem, mebibytes } from '../../share/listing.ts';
import { dismiss, notify } from '../notices/store.ts';
import { sortOut } from '../own/arrivals.ts';
import { showPanel } from '../panel.ts';
import { showView, useBrowsing } from '../registry/store.ts';
import { core } from '../runs/runner.ts';
import { openAsWork } from '../workspace/open.ts';
import type { Arrival, Clash } from './add.ts';
import { openZip } from './zip.ts';

/** Entries of dropped folders, of any kind, so that a whole disk is given up on. */
const ENTRIES = 20_000;

const isHidden = (name: string): boolean => name.startsWith('.') || name === 'node_modules';
const inFolder = ({ path }: Arrival): boolean => path.includes('/');
const isZip = ({ path }: Arrival): boolean => /^[^/]+\.zip$/i.test(path);
const isLedger = ({ path }: Arrival): boolean => /^[^/]+\.json$|ledger[^/]*\.json$/i.test(path);

export async function unfold(dropped: (File | FileSystemEntry)[]): Promise<Arrival[]> {
  const arrivals: Arrival[] = [];
  const queue = [...dropped];
  for (const item of queue) {
    if (queue.length > ENTRIES) throw new Error(`the folder holds more than ${counted(ENTRIES, 'item')}`);
    if (item instanceof File) arrivals.push({ path: item.name, file: item });
    else if (item.isDirectory) {
      const reader = (item as FileSystemDirectoryEntry).createReader();
      const next = (): Promise<FileSystemEntry[]> => new Promise((done, fail) => reader.readEntries(done, fail));
      // Each call gives at most a hundred.
      for (let batch = await next(); batch.length > 0; batch = await next())
        queue.push(...batch.filter(({ name }) => !isHidden(name)));
    } else if (kindOf(item.name) || /\.json$/i.test(item.name)) {
      const file = await new Promise<File>((done, fail) => (item as FileSystemFileEntry).file(done, fail));
      arrivals.push({ path: item.fullPath.slice(1), file });
    }
  }
  return arrivals;
}

async function loadLedger({ file }: Arrival): Promise<boolean> {
  const ledger = file.size <= LEDGER_BYTES && { name: file.name, text: await file.text() };
  const problem = ledger ? await core().ledgerProblem(ledger) : `as it is over ${mebibytes(LEDGER_BYTES)}.`;
  if (!ledger || problem) {
    notify({ topic: 'ledger', tone: 'error', text: `\`${file.name}\` was refused as a ledger ${problem}` });
    return false;
  }
  dismiss('ledger');
  useBrowsing.setState({ ledger });
  return true;
}

async function openProject(arrivals: Arrival[]): Promise<void> {
  const top = `${arrivals[0]!.path.split('/')[0]}/`;
  const cut = arrivals.every(({ path }) => path.startsWith(top)) ? top.length : 0;
  const all = arrivals.map(({ path, file }) => ({ path: path.slice(cut), file, size: file.size }));
  const [kept, left] = [all.filter(({ path }) => !pathProblem(path)), all.filter(({ path }) => pathProblem(path))];
  const problem = listingProblem(kept);
  if (problem) return notify({ topic: 'disk', tone: 'error', text: `Nothing was opened: ${problem}.` });
  if (left[0]) {
    const more = left.length > 1 ? ` Nor were ${left.length - 1} more.` : '';
    notify({
      topic: 'disk',
      tone: 'error',
      text: `\`${left[0].path}\` was not added: its name ${pathProblem(left[0].path)}.${more}`,
    });
  }
  if (kept.length === 0) return;

  const contents = kept.map(async ({ path, file }): Promise<[string, FileContent]> => {
    return [path, contentOf(path, new Uint8Array(await file.arrayBuffer()))];
  });
  openAsWork(
    new Map(await Promise.all(contents)),
    'folder',
    `Opened ${counted(kept.length, 'file')} as a new project.`,
  );
  if (kept.some(({ path }) => kindOf(path) === 'wgsl')) showPanel('Results');
  else showView('Coverage');
}

export async function receive(arrivals: Arrival[], clash: Clash): Promise<void> {
  const zip = arrivals.find(isZip);
  if (zip) {
    dismiss('disk');
    await openZip(zip.file);
    const text = `A zip opens as a project of its own, so only \`${zip.path}\` was taken.`;
    return arrivals.length > 1 ? notify({ topic: 'zip alone', tone: 'info', text }) : undefined;
  }
  // A folder holds all sorts, and only a file that was named deserves a complaint.
  const visible = arrivals.filter((one) => !inFolder(one) || !one.path.split('/').slice(1).some(isHidden));
  const ledgers = visible.filter(isLedger);
  const files = visible.filter((one) => !isLedger(one) && (!inFolder(one) || kindOf(one.path)));
  const contracts = files.filter(({ path }) => kindOf(path) === 'contract');
  const ownProject = contracts.length > 1 || contracts.some(inFolder);
  if (files.length + ledgers.length === 0)
    return notify({
      topic: 'disk',
      tone: 'error',
      text: 'The folder holds no .fkc.md, .wgsl, .js or .npy file, and no ledger.',
    });

  dismiss('disk');
  await (ownProject ? openProject(files) : sortOut(files, clash));
  if (!ledgers[0] || !(await loadLedger(ledgers[0]))) return;
  if (!ownProject) showView('Ledger');
  else
    notify({
      topic: 'ledger',
      tone: 'info',
      text: `\`${ledgers[0].path}\` is loaded as the ledger.`,
      action: { label: 'Show', run: () => showView('Ledger') },
    });
  if (ledgers.length > 1)
    notify({
      topic: 'ledger',
      tone: 'info',
      text: `One ledger is used at a time, and that is \`${ledgers[0].path}\`.`,
    });
}
