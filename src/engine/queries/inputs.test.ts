import { expect, test } from 'vitest';
import { unwrap } from '../../base/outcome.ts';
import { inputsOf } from './inputs.ts';
import { inputPictures } from './inspect.ts';

const CONTRACT = `\`\`\`fkc
kernel: k
accept: { inputs: [{ name: x, dtypes: [F32], shape: [2, 2] }] }
return: { outputs: [{ name: out, shape: [1] }] }
cases: [{ name: one, inputs: { x: { iota: 0, strides: [0, 1] } } }]
entry_point: k.wgsl
\`\`\`
`;

test('a broadcast input is drawn as the kernel reads it', () => {
  const project = new Map([
    ['contract.fkc.md', CONTRACT],
    ['k.wgsl', ''],
  ]);
  const greys = ({ data }) => [...data].filter((_, index) => index % 4 === 0);
  expect(greys(unwrap(inputsOf(project, {}))[0].preview)).toEqual([0, 255, 0, 255]);
  expect(unwrap(inputsOf(project, {}))[0].numbers).toEqual([
    [0, 1],
    [0, 1],
  ]);
  expect(greys(inputPictures(project, {})[0].pictures.images[0])).toEqual([0, 255, 0, 255]);
});
