// Writes a run's arrays to a folder. The names in their paths are a project's, and so may be anything.
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { digestData } from '../base/digest.ts';
import { getOrInsert } from '../base/maps.ts';
import { AssayError } from '../base/outcome.ts';
import type { ArrayName } from '../engine/arrays.ts';
import type { ArraySaver } from '../engine/library.ts';
import { placeAt } from './folder.ts';
import { WriteFailure, writeFiles } from './write.ts';

/** Six parts of this length are within a project's limit on a path. */
const LONGEST_PART = 40;
const DIGEST_LENGTH = 8;
/** Windows' devices, and the folder in which Assay writes nothing. */
const RESERVED = /^(con|prn|aux|nul|com\d|lpt\d|node_modules)(\.|$)/i;

/** A name that had to be changed ends in a digest of the original, so that no two become one. */
function safeName(name: string, taken: boolean): string {
  const plain = name.replace(/[^\w=,.[\]-]|^[.-]|\.$/g, '_');
  if (plain === name && name !== '' && name.length <= LONGEST_PART && !RESERVED.test(name) && !taken) return name;
  const stem = plain.replaceAll('.', '_').slice(0, LONGEST_PART - DIGEST_LENGTH - 1);
  return `${stem}~${digestData(name).slice(0, DIGEST_LENGTH)}`;
}

function partsOf({ kernel, case: name, dtypes, kind, variant, operand }: ArrayName): string[] {
  const group = variant !== null ? ['outputs', variant] : [kind === 'input' ? 'inputs' : 'expected'];
  return [kernel, name, dtypes.join('-'), ...group, operand];
}

/** `out` is as the user wrote it, from `cwd`. */
export function arraySaverTo(cwd: string, out: string): ArraySaver {
  const root = resolve(cwd, out);
  if (statSync(root, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new AssayError('usage', `\`${out}\` is not a folder. Name a folder with --save.`);
  /** By a path in lower case, the name that has it: on many disks, `A` and `a` are one file. */
  const owners = new Map<string, string>();
  const extend = (folder: string, name: string): string => {
    const owner = getOrInsert(owners, `${folder}/${name}`.toLowerCase(), () => name);
    return `${folder}/${safeName(name, owner !== name)}`;
  };
  return (array) => {
    const path = `${partsOf(array).reduce(extend, '').slice(1)}.npy`;
    const place = placeAt(root, path);
    if (place.is === 'barred') throw new WriteFailure(join(out, path), place.why);
    writeFiles([[join(root, path), array.npy]]);
    return join(out, path);
  };
}
