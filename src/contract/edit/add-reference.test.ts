import { expect, test } from 'vitest';
import { unwrap } from '../../base/outcome.ts';
import { engine, project } from '../../engine/testing.ts';
import { addReference } from './add-reference.ts';

const CONTRACT = 'contract.fkc.md';

test.each([
  ['no key', (text) => text.replace('reference: reference.js\n', '')],
  ['a null, and CRLF', (text) => text.replace('reference.js', '~').replaceAll('\n', '\r\n')],
])('the stub is named in the contract, gives no verdict, and works once filled in: %s', async (_, without) => {
  const files = project({ params: [['new', 'f32', 2]] });
  expect(addReference(files, 'k')).toMatchObject({ ok: false });
  files.set(CONTRACT, without(files.get(CONTRACT)));
  const added = unwrap(addReference(files, 'k'));
  // The file that has the usual name is kept.
  expect(added.files.map(([path]) => path)).toEqual([CONTRACT, 'reference-2.js']);
  const edited = new Map([...files, ...added.files]);
  const resultOf = async () => (await engine.run(edited, { live: true })).results[0];
  expect(await resultOf()).toMatchObject({ verdict: 'error', findings: [{ file: 'reference-2.js', line: 4 }] });
  edited.set('reference-2.js', edited.get('reference-2.js').replace(/= 0;\n.*/, '= new_ * x[i];'));
  expect(await resultOf()).toMatchObject({ verdict: 'pass' });
});
