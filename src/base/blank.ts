import type { Project } from './project.ts';

const CONTRACT = `# New kernel

Doubles every element. Change the contract, the kernel and the reference to make it yours.

\`\`\`fkc
kernel: double
accept:
  inputs:
    - { name: x, dtypes: [F32], shape: [len] }
return:
  outputs:
    - { name: out, shape_rule: same_as(x) }
cost: { flops: len, bytes_moved: 2 * len * dtype_bytes }
reference: reference.js
cases:
  - { name: odd, dims: { len: 1001 } }
variants:
  # A thread for each element, in rows: one axis holds only 65,535 workgroups.
  - { variant: first, entry_point: kernel.wgsl, threads: ["min(len, 65536)", len / 65536] }
\`\`\`
`;

const KERNEL = `// x, out and len come from the contract.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.y * 65536 + id.x;
  if (i < len) {
    out[i] = 2 * x[i];
  }
}
`;

const REFERENCE = `// Says what is right: fills the outputs from the inputs.
export default function ({ x, out, len }) {
  for (let i = 0; i < len; i++) out[i] = 2 * x[i];
}
`;

/** The least project that passes: the app's new project, and what `assay init` writes. */
export const BLANK: Project = new Map([
  ['contract.fkc.md', CONTRACT],
  ['kernel.wgsl', KERNEL],
  ['reference.js', REFERENCE],
]);
