// What the package must hold. scripts/release.mjs installs it; these are the faults that can be seen without that.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { ROOT } from './paths.ts';

/** The library for Node and the command line have their other packages inside their bundle. */
const NATIVE = ['webgpu'];

function packagesReachedFrom(entry) {
  const files = new Set([join(ROOT, entry)]);
  const packages = new Set();
  for (const file of files) {
    for (const { fileName: name } of ts.preProcessFile(readFileSync(file, 'utf8')).importedFiles) {
      if (!name.startsWith('.')) packages.add(/^(@[^/]+\/)?[^/]+/.exec(name)[0]);
      else if (name.endsWith('.ts')) files.add(join(dirname(file), name));
    }
  }
  return [...packages];
}

test("the dependencies are just Dawn and what a page's bundler needs for the library", () => {
  const needed = [...packagesReachedFrom('src/browser/index.ts'), ...NATIVE];
  expect(Object.keys(manifest.dependencies).sort()).toEqual(needed.sort());
});

test('the lockfile names no registry', () => {
  const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  expect(Object.keys(packages).filter((path) => packages[path].resolved)).toEqual([]);
});
