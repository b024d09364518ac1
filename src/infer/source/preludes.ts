// The files that a host joins to its shader as text, with no directive to show it. They are told by the names they declare.
import type { Outcome } from '../../base/outcome.ts';
import type { Project } from '../../base/project.ts';
import type { Module } from '../../wgsl/syntax/ast.ts';
import { relativePath, type Gatherer } from './gather.ts';
import { usedIn } from './macros.ts';
import { globalsIn } from './modules.ts';
import { withoutComments } from './pasted.ts';

const MOST = { read: 500, joined: 16 };

/** The files that have no entry point, the nearest first, each with the names that it declares. */
function librariesOf(given: Project, entry: string): { path: string; text: string; names: Set<string> }[] {
  const distance = (path: string): number => relativePath(entry, path).split('/').length;
  const paths = [...given.keys()].filter((path) => /\.wgsl$/i.test(path)).sort((a, b) => distance(a) - distance(b));
  return paths.slice(0, MOST.read).flatMap((path) => {
    const text = given.get(path);
    const isLibrary = typeof text === 'string' && !/@(compute|vertex|fragment)\b/.test(withoutComments(text));
    return isLibrary ? { path, text, names: globalsIn(text) } : [];
  });
}

/** Where the shader lacks a type or a function, includes the files that have what it lacks. Gives their paths. */
export function includePreludes(
  given: Project,
  gatherer: Gatherer,
  entry: string,
  read: () => Outcome<Module>,
): string[] {
  const { files } = gatherer;
  const joined: string[] = [];
  let libraries: ReturnType<typeof librariesOf> | undefined;
  for (let module = read(); module.ok && joined.length < MOST.joined; module = read()) {
    const { free } = usedIn(module.value);
    if (joined.length === 0 && !free.some(({ position }) => position === 'type' || position === 'callee')) break;
    const declared = module.value.declarations.flatMap((one) => ('name' in one ? one.name : []));
    const found = (libraries ??= librariesOf(given, entry)).find(
      ({ path, names }) =>
        !files.has(path) && free.some(({ name }) => names.has(name.name)) && !declared.some((name) => names.has(name)),
    );
    if (!found) break;
    // At the end, so that each line keeps its number.
    files.set(entry, `${files.get(entry)!.trimEnd()}\n#include "${relativePath(entry, found.path)}"\n`);
    gatherer.add(found.path, found.text);
    joined.push(found.path);
  }
  return joined;
}
