// What Write a lesson opens: a whole lesson, whose text says how to change it.
import { newId } from '../storage/schema.ts';
import { openAsWork } from '../workspace/open.ts';

const contractOf = (id: string): string => `# Read it once

This text is the prose of \`contract.fkc.md\`. Change it and these files to make the lesson yours, then hand it out with **Share**.

| File | Holds |
|---|---|
| \`kernel.wgsl\` | what the student starts from |
| \`solution.wgsl\` | your answer |
| \`reference.js\` | what is right |

**Your task.** This kernel cubes each element, and reads it three times to do so. Get the same answer with one read for each element.

\`\`\`fkc
kernel: cube
accept:
  inputs:
    - { name: x, dtypes: [F32], shape: [len], range: [-10, 10] }
return:
  outputs:
    - { name: out, shape_rule: same_as(x) }
reference: reference.js
cases:
  - name: ten
    dims: { len: 10 }
    inputs: { x: { iota: 0 } }
entry_point: kernel.wgsl
lesson:
  # Progress is kept under the id, so no two lessons may share one.
  id: lesson/${id}
  solution: solution.wgsl
  budget: { bytes: 2 * len * dtype_bytes }
  hints:
    - Each \`x[id.x]\` is a read. How many are there?
    - A \`let\` keeps a value for the rest of the function.
\`\`\`
`;

const kernelOf = (body: string): string => `@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= len) { return; }
  ${body}
}
`;

const REFERENCE = `export default function ({ x, out }) {
  x.forEach((value, i) => (out[i] = value ** 3));
}
`;

export function writeLesson(): void {
  const project = new Map([
    ['contract.fkc.md', contractOf(newId())],
    ['kernel.wgsl', kernelOf('out[id.x] = x[id.x] * x[id.x] * x[id.x];')],
    ['solution.wgsl', kernelOf('let value = x[id.x];\n  out[id.x] = value * value * value;')],
    ['reference.js', REFERENCE],
  ]);
  openAsWork(project, 'new', 'This is a new lesson, kept in this browser.', { trusted: true });
}
