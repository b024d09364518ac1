// What the package must hold. scripts/release.mjs installs it; these are the faults that can be seen without that.
import { readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { ROOT } from './paths.ts';

const ENTRIES = ['scripts/assay.mjs', 'src/cli/engine/process.ts', 'src/node/sandbox/process.mjs'];
/** Used where it happens to be installed. */
const OPTIONAL = ['playwright-core'];

function reached() {
  const files = new Set(ENTRIES.map((path) => join(ROOT, path)));
  const packages = new Set();
  for (const file of files) {
    for (const { fileName: name } of ts.preProcessFile(readFileSync(file, 'utf8')).importedFiles) {
      if (name.startsWith('.')) files.add(join(dirname(file), name));
      else if (!name.startsWith('node:')) packages.add(/^(@[^/]+\/)?[^/]+/.exec(name)[0]);
    }
  }
  return { files: [...files].map((file) => relative(ROOT, file).replaceAll(sep, '/')), packages: [...packages] };
}

test('the dependencies are just what the command line imports', () => {
  const needed = reached().packages.filter((name) => !OPTIONAL.includes(name));
  expect(Object.keys(manifest.dependencies).sort()).toEqual(needed.sort());
});

test('the command line imports nothing from a folder that the package leaves out', () => {
  const leftOut = manifest.files.filter((entry) => entry.startsWith('!')).map((entry) => `${entry.slice(1)}/`);
  expect(reached().files.filter((file) => leftOut.some((folder) => file.startsWith(folder)))).toEqual([]);
});

test('the lockfile names no registry', () => {
  const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  expect(Object.keys(packages).filter((path) => packages[path].resolved)).toEqual([]);
});
