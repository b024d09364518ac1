import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

/** What loads with a file. Neither `import type` nor `import()` does. */
function importsIn(text) {
  return [...text.matchAll(/^(?:import|export) (?!type )(?:[^'";]* from )?'(\.[^']+\.tsx?)';/gm)].map(
    ([, path]) => path,
  );
}

/** One cycle for each import that leads back into the chain that reached it. */
function cyclesIn(graph) {
  const cycles = [];
  const done = new Set();
  function visit(file, chain) {
    if (chain.includes(file)) return void cycles.push([...chain.slice(chain.indexOf(file)), file].join(' → '));
    if (done.has(file)) return;
    for (const next of graph.get(file) ?? []) visit(next, [...chain, file]);
    done.add(file);
  }
  for (const file of graph.keys()) visit(file, []);
  return cycles;
}

test('a cycle is found, through imports that run and no others', () => {
  const text =
    "import {\n  a,\n} from './a.ts';\nimport type { B } from './b.ts';\nimport './c.ts';\nimport('./d.ts');";
  expect(importsIn(text)).toEqual(['./a.ts', './c.ts']);
  expect(cyclesIn(new Map(Object.entries({ a: ['b', 'c'], b: ['c'], c: ['a'] })))).toEqual(['a → b → c → a']);
});

test('no file of src/ imports itself at run time, however indirectly', () => {
  const root = dirname(fileURLToPath(import.meta.url));
  const files = readdirSync(root, { recursive: true }).filter((file) => /\.tsx?$/.test(file));
  const importsOf = (file) =>
    importsIn(readFileSync(join(root, file), 'utf8')).map((path) => join(dirname(file), path));
  expect(cyclesIn(new Map(files.map((file) => [file, importsOf(file)])))).toEqual([]);
});
