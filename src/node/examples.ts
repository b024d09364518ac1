import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { AssayError } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { loadFolder } from './folder.ts';

/** Assay's own folder. A bundle lies as deep in it as this file does. */
const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** By their folders' names. A checkout has them among the app's sources, and a package in the built app. */
export function loadExamples(): Map<string, Project> {
  const home = ['public/examples', 'dist/examples'].map((path) => join(ROOT, path)).find((path) => existsSync(path));
  if (!home)
    throw new AssayError('build', 'This copy of Assay lacks its examples. Install it again, with scripts allowed.');
  const folders = readdirSync(home, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return new Map(
    folders
      .map(({ name }) => name)
      .sort()
      .map((name) => [name, loadFolder(join(home, name)).project]),
  );
}
