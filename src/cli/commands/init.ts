import { lstatSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BLANK } from '../../base/blank.ts';
import { error, startOf } from '../../base/diagnostic.ts';
import { kindOf, type FileKind } from '../../base/project.ts';
import { AssayError } from '../../index.ts';
import { writeFiles } from '../../node/write.ts';
import type { CommandOutput } from '../output.ts';
import { ownCommand } from '../paths.ts';
import { printable } from '../terminal.ts';

const ROLES: Record<FileKind, string> = {
  contract: 'what the kernel takes and returns, and the cases to run',
  wgsl: 'the kernel',
  reference: 'the expected output',
  data: 'data',
};
const NEXT = {
  run: 'verifies the kernel, and times it',
  check: 'tries to break it',
  serve: 'opens it in the app',
};

/** The folder as an argument that can be pasted into a shell. */
export function asArgument(folder: string): string {
  const path = folder.startsWith('-') ? `./${folder}` : folder;
  if (process.platform === 'win32') return /^[\w.:/\\-]+$/.test(path) ? path : `"${path}"`;
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

function list(rows: [string, string][]): string[] {
  const width = Math.max(...rows.map(([name]) => printable(name).length));
  return rows.map(([name, about]) => `  ${printable(name).padEnd(width)}  ${about}`);
}

export async function init(folder: string): Promise<CommandOutput> {
  const root = resolve(folder);
  if (statSync(root, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new AssayError('usage', `\`${folder}\` is a file. Name a folder.`, folder);
  }
  const files = [...BLANK.keys()];
  // Not `existsSync`, which would miss a link to nothing.
  const diagnostics = files
    .filter((path) => lstatSync(join(root, path), { throwIfNoEntry: false }))
    .map((path) => error('exists', `Nothing was written: \`${path}\` exists. Name another folder.`, startOf(path)));
  if (diagnostics.length > 0) return { document: { files: [] }, diagnostics, folder };

  writeFiles([...BLANK].map(([path, content]) => [join(root, path), content]));
  const lines = (): string[] => [
    `Started a project in ${printable(root)}`,
    ...list(files.map((path) => [path, ROLES[kindOf(path)!]])),
    '',
    'Next:',
    ...list(
      Object.entries(NEXT).map(([command, does]) => [`${ownCommand()} ${command} ${asArgument(folder || '.')}`, does]),
    ),
  ];
  return { document: { files }, lines, diagnostics };
}
