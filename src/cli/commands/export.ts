import { lstatSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { formatNumber } from '../../base/count.ts';
import { distinct, error, startOf, type Diagnostic } from '../../base/diagnostic.ts';
import type { Selection } from '../../engine/types.ts';
import type { Export } from '../../export/export.ts';
import { MAX_PAGE_BYTES } from '../../export/limits.ts';
import { isSealed } from '../../export/seal.ts';
import { loadFolder } from '../../node/folder.ts';
import { placeFor } from '../../node/tuning-file.ts';
import { writeFiles } from '../../node/write.ts';
import type { Policy } from '../../tune/policy.ts';
import { exportApart } from '../engine/client.ts';
import { CannotStart, type Output } from '../output.ts';
import { userPath } from '../paths.ts';
import { printable } from '../terminal.ts';

export interface ExportFlags extends Policy, Selection {
  out?: string;
  cache?: string;
  fresh?: boolean;
}

/** Whether an export wrote the file at `path`, and it is as it was left. A link is never followed. */
function isOurs(path: string): boolean {
  const stats = lstatSync(path);
  return stats.isFile() && stats.size < 2 * MAX_PAGE_BYTES && isSealed(path, readFileSync(path, 'utf8'));
}

/** The default folder lies in a project, which may be a stranger's, so no link may lead out of it. */
function checkFolder(out: string, inProject: boolean): void {
  for (const part of inProject ? [dirname(out), out] : [out]) {
    const stats = lstatSync(userPath(part), { throwIfNoEntry: false });
    if (!stats || stats.isDirectory() || (stats.isSymbolicLink() && !inProject)) continue;
    const what = stats.isSymbolicLink() ? 'is a link' : 'is not a folder';
    throw new CannotStart('usage', `\`${part}\` ${what}. Name a folder with --out.`);
  }
}

/** All or nothing. What an earlier export of this kernel and case left goes, since it may have had more shaders. */
function write({ stem, files }: Export, out: string): Diagnostic[] {
  const root = userPath(out);
  const fix = 'Move it, or name another folder with --out.';
  const taken = files.filter(
    ({ name }) => lstatSync(join(root, name), { throwIfNoEntry: false }) && !isOurs(join(root, name)),
  );
  if (taken.length > 0) {
    const why = 'exists, and is not as an export left it';
    return taken.map(({ name }) =>
      error('exists', `Nothing was written: \`${join(out, name)}\` ${why}. ${fix}`, startOf('')),
    );
  }
  writeFiles(files.map(({ name, text }) => [join(root, name), text]));
  for (const name of readdirSync(root)) {
    const isNew = files.some((file) => file.name === name);
    const isOfStem = name.replace(/\.((\d+\.)?wgsl|html)$/, '') === stem;
    if (isOfStem && !isNew && isOurs(join(root, name))) rmSync(join(root, name));
  }
  return [];
}

export async function exportTo(folder: string, flags: ExportFlags): Promise<Output> {
  const { kernel, variant, case: name, dtypes, set, out: named, cache: file, fresh = false, ...policy } = flags;
  if (set && variant === undefined)
    throw new CannotStart('usage', '--set fixes the choice in place of tuning, so it needs --variant too.');
  const { project, diagnostics: skipped } = loadFolder(folder);
  const out = named ?? join(folder, '.assay', 'export');
  checkFolder(out, named === undefined);
  const cache = placeFor(folder, file);
  const selection = { kernel, variant, case: name, dtypes, set };
  const { adapter, made, diagnostics } = await exportApart({
    project,
    selection,
    exporting: true,
    tuning: { policy, cache, fresh, peaks: false },
  });
  const obstacles = made ? write(made, out) : [];
  const common = { diagnostics: distinct([...skipped, ...diagnostics, ...obstacles]), folder };
  if (!made || obstacles.length > 0) return { ...common, document: { adapter, export: null, files: [] }, failed: true };

  const { facts, stem, among, files: texts, ...exported } = made;
  const files = texts.map(({ name, kind, text }) => ({ path: join(out, name), kind, bytes: Buffer.byteLength(text) }));
  const others = `This is one of ${among} cases and dtype keys. Pick another with --kernel, --case or --dtypes.`;
  const lines = (): string[] =>
    [
      ...facts.map(([label, value]) => label.padEnd(10) + value),
      '',
      ...files.map(({ path, bytes }) => `${formatNumber(bytes).padStart(11)} B  ${path}`),
      ...(among > 1 ? ['', others] : []),
    ].map(printable);
  return { ...common, document: { adapter, export: { ...exported, name: stem }, files }, lines };
}
