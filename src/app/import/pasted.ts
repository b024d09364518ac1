// The files in the dialog that drafts a contract, and what becomes of them.
import type { Diagnostic } from '../../base/diagnostic.ts';
import { contentOf, notUtf8, type Project } from '../../base/project.ts';
import { listed } from '../../base/suggest.ts';
import type { Draft } from '../../infer/draft.ts';
import { limitMistake } from '../../share/listing.ts';
import type { Incoming } from '../files/add.ts';
import { showFile } from '../session/files.ts';
import { notify, showPanel, usePage, type PastedFile } from '../session/page.ts';
import { core } from '../session/scheduler.ts';
import { openAsWork } from '../workspace/open.ts';

export const hasEntryPoint = (text: unknown): boolean => typeof text === 'string' && text.includes('@compute');

const complain = (text: string, file?: PastedFile, offset = 0): void =>
  usePage.setState({ pasteMistake: { text, file, offset } });

/** Opens a shader and its drafted contract as a new project, if one can be drafted. */
export async function openDrafted(files: Project, file: string): Promise<Draft> {
  const draft = await core().draft(files, { file });
  if (!draft.project) return draft;
  openAsWork(draft.project, 'new', 'Opened the shader as a new project. Its contract says what was guessed.');
  showFile('contract.fkc.md');
  showPanel('Results');
  const [trouble] = draft.diagnostics;
  if (trouble) notify({ key: 'draft', tone: 'error', text: trouble.message });
  return draft;
}

/** Shows the dialog with an empty file for each of `missing`. */
export function askFor(missing: string[], files: PastedFile[]): void {
  const asked = missing.map((name) => files.find((one) => one.name === name) ?? { name, text: '' });
  usePage.setState({ pasting: true, pasted: [...new Set([...files, ...asked])] });
  const them = missing.length > 1 ? 'their texts, or drop the files' : 'its text, or drop the file';
  complain(`The shader includes ${listed(missing)}. Paste ${them} here.`, asked[0]);
}

function showMistake({ file: path, line, column, endColumn, message }: Diagnostic, files: PastedFile[]): void {
  const file = files.slice(1).find(({ name }) => name.trim() === path) ?? files[0]!;
  const place = file === files[0] ? `Line ${line}` : `\`${path}\`, line ${line}`;
  const offset = file.text.split('\n', line - 1).reduce((sum, one) => sum + one.length + 1, column - 1);
  complain(endColumn > 1 ? `${place}: ${message}` : message, file, offset);
}

export async function draftPasted(): Promise<void> {
  const files = usePage.getState().pasted;
  const given = files.filter(({ text }, i) => i === 0 || text.trim() !== '');
  const names = given.map(({ name }) => name.trim());
  const odd = given.find((_, i) => i > 0 && (names[i] === '' || names.indexOf(names[i]!) < i));
  if (odd) return complain('Give each file a name of its own, which is the one that the shader includes it by.', odd);
  const { project, diagnostics, missing } = await openDrafted(
    new Map(given.map(({ text }, i) => [names[i]!, text])),
    names[0]!,
  );
  const now = usePage.getState().pasted;
  // It is in the new project now, unless more was typed meanwhile.
  if (project) usePage.setState({ pasting: false, ...(now === files && { pasted: [{ name: '', text: '' }] }) });
  else if (missing.length > 0) askFor(missing, now);
  else showMistake(diagnostics[0]!, now);
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Puts files into the dialog. Each takes the empty place that has its name, and one with an entry point the first. */
export async function addPasted(incoming: Incoming[]): Promise<void> {
  const tooMuch = limitMistake(incoming.map(({ path, file }) => ({ path, size: file.size })));
  if (tooMuch) return complain(`Nothing was added: ${tooMuch}.`);
  const read = await Promise.all(
    incoming.map(async ({ path, file }) => ({
      name: path,
      text: contentOf(path, new Uint8Array(await file.arrayBuffer())),
    })),
  );
  const files = [...usePage.getState().pasted];
  for (const { name, text } of read) {
    if (typeof text !== 'string' || files.some((one) => one.name === name && one.text === text)) continue;
    const asked = files.findIndex((one) => !one.text && one.name && nameOf(one.name) === nameOf(name));
    if (asked >= 0) files[asked] = { ...files[asked]!, text };
    else if (!files[0]!.text.trim() && hasEntryPoint(text)) files[0] = { name, text };
    else files.push({ name, text });
  }
  usePage.setState({ pasted: files, pasteMistake: null });
  const unread = read.find(({ text }) => typeof text !== 'string');
  if (unread) complain(notUtf8(unread.name));
}
