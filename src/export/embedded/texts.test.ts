// Exports carry this folder's code as text, and neither a browser nor an installed command has a compiler to strip its
// types. So texts.json holds the result. After an edit here: npx vitest run src/export/embedded -u
import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { expect, it } from 'vitest';

/** The files are joined into one scope. */
const flat = (name) =>
  readFileSync(new URL(`${name}.ts`, import.meta.url), 'utf8')
    .replaceAll('\r\n', '\n')
    .replace(/^import [^;]*;\n/gm, '')
    .replace(/^export /gm, '');

it('texts.json is what the sources give', async () => {
  const source = ['runner', 'data', 'verify', 'time', 'page'].map(flat).join('\n');
  const { outputText } = ts.transpileModule(source, { compilerOptions: { target: ts.ScriptTarget.ES2022 } });
  expect(outputText).not.toMatch(/<\/script|<!--/i);
  const texts = { runner: flat('runner').split('\n'), page: outputText.replaceAll('\r\n', '\n').split('\n') };
  await expect(`${JSON.stringify(texts, null, 2)}\n`).toMatchFileSnapshot('texts.json');
});
