import { counted } from '../../base/count.ts';
import { folderProjectAsync } from '../../contract/folder.ts';
import { decodeZip, encodeZip, isMisspelt, zipSizeMistake } from '../../share/zip.ts';
import { useSession } from '../session/store.ts';
import { saveFile } from '../ui/save.ts';
import { nameOnScreen } from '../workspace/manage.ts';
import { openAsWork } from '../workspace/open.ts';
import { naming, warnOfLeftOut } from './add.ts';

export function saveOpenProject(): void {
  const words = nameOnScreen().match(/[\p{L}\p{M}\p{N}_]+/gu) ?? ['project'];
  const folder = words.join('-').toLowerCase();
  const { project, name } = useSession.getState();
  const zip = encodeZip(project, folder, name);
  saveFile(`${folder}.zip`, new Blob([zip], { type: 'application/zip' }));
}

/** Throws a clause that says why not. */
export async function openFile(file: File): Promise<void> {
  const problem = zipSizeMistake(file.size);
  if (problem) throw new Error(problem);
  const opened = await decodeZip(new Uint8Array(await file.arrayBuffer()), folderProjectAsync);
  if (!opened.ok) throw new Error(opened.problem);
  const { project, name, leftOut, diagnostics } = opened;
  const misspelt = [...project.keys()].filter(isMisspelt);
  const rest = naming('Left out', leftOut) + naming('Not named in UTF-8, so to be renamed', misspelt);
  const text = `Opened ${counted(project.size, 'file')} from \`${file.name}\` as a new project.`;
  openAsWork(project, 'zip', text, { name, trusted: false }, rest);
  warnOfLeftOut(diagnostics);
}
