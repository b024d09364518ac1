// Reads the version of a project that `--against` names. A revision comes straight from git's objects, with commands
// that neither read nor write the working tree and the index.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { AssayError } from '../base/outcome.ts';
import {
  contentOf,
  isPassedOver,
  normalPath,
  pathMistake,
  PROJECT_LIMITS,
  type FileContent,
  type Project,
} from '../base/project.ts';
import { folderProject } from '../contract/folder.ts';
import { limitMistake, type ListedFile } from '../share/listing.ts';
import { isContract, loadFolder } from './folder.ts';

/** A hook has these set for the top of its repository, and they would keep git from finding that from a subfolder. */
const UNSET = { GIT_DIR: undefined, GIT_WORK_TREE: undefined };

/** A string says why git gave nothing, and is empty where git does not say. */
function git(folder: string, args: string[], input?: string): Buffer | string {
  const { error, status, stdout, stderr } = spawnSync('git', ['-C', folder, ...args], {
    input,
    env: { ...process.env, ...UNSET },
    maxBuffer: 2 * PROJECT_LIMITS.totalBytes,
  });
  if (error) return `git could not be run (${(error as NodeJS.ErrnoException).code})`;
  return status === 0 ? stdout : stderr.toString().replace(/^fatal: |\.?\n[^]*/g, '');
}

function loadCommit(folder: string, commit: string, name: string): Project {
  const what = `\`${folder}\` at \`${name}\``;
  const ask = (args: string[], input?: string): Buffer => {
    const answer = git(folder, args, input);
    if (typeof answer === 'string') throw new AssayError('system', `${what} could not be read: ${answer}.`);
    return answer;
  };
  const entries = ask(['ls-tree', '-r', '-z', '--long', commit]).toString().split('\0');
  const files = entries.flatMap((entry): ListedFile[] => {
    const [, size, path] = /^\d+ blob \w+ +(\d+)\t(.+)$/.exec(entry) ?? [];
    return path === undefined || pathMistake(path) || path.split('/').some(isPassedOver)
      ? []
      : [{ path, size: +size! }];
  });
  const read = (paths: string[]): Map<string, FileContent> => {
    const mistake = limitMistake(files.filter(({ path }) => paths.includes(path)));
    if (mistake) throw new AssayError('project-limit', `${what} is too large: ${mistake}.`);
    const contents = new Map<string, FileContent>();
    for (const path of paths) {
      // A line with the object's type, then its bytes and a newline. A link that leaves the repository is no blob.
      const answer = ask(['cat-file', '--batch', '--follow-symlinks'], `${commit}:./${path}\n`);
      const start = answer.indexOf('\n') + 1;
      if (/^\w+ blob \d+\n$/.test(answer.toString('utf8', 0, start)))
        contents.set(path, contentOf(path, new Uint8Array(answer.subarray(start, -1))));
    }
    return contents;
  };
  const listing = files.map(({ path }) => path);
  const project = read(folderProject(listing, read).paths);
  if ([...project.keys()].some(isContract))
    return new Map([...project].map(([path, body]) => [normalPath(path), body]));
  throw new AssayError('no-contract', `${what} holds no contract, so there is nothing to compare with.`);
}

/** `name` is a folder, or a revision of the repository that holds `folder`. A project that is no folder has none. */
export function loadVersion(name: string, folder: string | undefined): Project {
  const isFolder = statSync(name, { throwIfNoEntry: false })?.isDirectory();
  if (folder === undefined) return loadFolder(name).project;
  const commit = git(folder, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]);
  if (typeof commit !== 'string') {
    if (!isFolder) return loadCommit(folder, commit.toString().trim(), name);
    const message = `\`${name}\` is both a folder and a git revision. Write \`./${name}\` for the folder, or \`${name}~0\` for the revision.`;
    throw new AssayError('usage', message);
  }
  if (isFolder) return loadFolder(name).project;
  const shallow = String(git(folder, ['rev-parse', '--is-shallow-repository'])).startsWith('true');
  const why = commit
    ? `, and it cannot be read as a git revision: ${commit}.`
    : `, and the repository of \`${folder}\` has no such revision.`;
  const advice = shallow ? ' This clone is shallow, so fetch the revision first.' : '';
  throw new AssayError('not-found', `There is no folder \`${name}\`${why}${advice}`);
}
