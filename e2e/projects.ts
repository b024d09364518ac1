import type { Files } from './app.ts';

interface Parts {
  title?: string;
  shape?: number[];
  /** Runs for each index `i` below `n`. */
  body?: string;
  reference?: string;
  /** More keys of the section. */
  keys?: string;
}

/** A small project whose one variant, `only`, should write twice its input, which counts up from 0. */
export function doubling({ title = 'Doubling', shape = [100], body, reference, keys = '' }: Parts = {}): Files {
  const dims = shape.map((_, axis) => `d${axis}`);
  const contract = `# ${title}

\`\`\`fkc
kernel: double
accept:
  inputs:
    - { name: x, dtypes: [F32], shape: [${dims}] }
return:
  outputs:
    - { name: out, shape_rule: same_as(x) }
reference: reference.js
cases:
  - { name: one, dims: { ${dims.map((dim, axis) => `${dim}: ${shape[axis]}`).join(', ')} }, inputs: { x: { iota: 0 } } }
variants:
  - { variant: only, entry_point: kernel.wgsl }
${keys}
\`\`\`
`;
  const kernel = `@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if (i >= n) { return; }
  ${body ?? 'out[i] = 2 * x[i];'}
}
`;
  return {
    'contract.fkc.md': contract,
    'kernel.wgsl': kernel,
    'reference.js': reference ?? 'export default ({ x, out }) => x.forEach((value, i) => (out[i] = 2 * value));',
  };
}

/** Each thread reads only what it wrote, or adds nothing, so a run passes it. */
const RACY = `var<workgroup> part: array<f32, 64>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  part[lane] = 0;
  // no barrier
  let nothing = part[(lane + 1) % 64];
  if (id.x < n) { out[id.x] = 2 * x[id.x] + nothing; }
}
`;

/** `only` is right, and `racy` has a race between lines 4 and 6. */
export function withRace(parts: Parts = {}): Files {
  return { ...doubling({ ...parts, keys: '  - { variant: racy, entry_point: racy.wgsl }' }), 'racy.wgsl': RACY };
}

/** A reference that is slow on every case but the written one, so that a check goes on for long. */
export const SLOW_TO_CHECK = `export default ({ x, out }) => {
  for (const end = Date.now() + (x.length === 100 ? 0 : 1500); Date.now() < end; );
  x.forEach((value, i) => (out[i] = 2 * value));
};`;

/** A project that should reverse each block of 8 of 16 numbers, which count up from 0. */
export function reversal(kernel: string): Files {
  const reference = 'export default ({ x, out }) => x.forEach((value, i) => (out[i ^ 7] = value));';
  const files = doubling({ title: 'Reversal', shape: [16], reference, keys: "where: ['d0 % 8 == 0']" });
  const contract = String(files['contract.fkc.md']).replace('kernel: double', 'kernel: reverse');
  return { ...files, 'contract.fkc.md': contract, 'kernel.wgsl': kernel };
}
