// The peak memory of `assay run` on a 4096 × 4096 case, beside the bytes of its operands.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../../src/cli/paths.ts';
import { watchRun } from './processes.ts';
import { printRatio } from './report.ts';

const SIDE = 4096;
const OPERAND_BYTES = 2 * 4 * SIDE ** 2;

// With a loop, the kernel has a guarded build and a plain one, and both are executed.
const KERNEL = `@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  for (var i = 4 * id.x; i < min(4 * id.x + 4, side); i++) { out[id.y * side + i] = 1.1 * x[id.y * side + i]; }
}`;
const REFERENCE = 'export default ({ x, out }) => { for (let i = 0; i < x.length; i++) out[i] = 1.1 * x[i]; };';
const contractOf = (side: number): string => `\`\`\`fkc
kernel: scale
accept: { inputs: [{ name: x, dtypes: [F32], shape: [side, side] }] }
return: { outputs: [{ name: out, shape_rule: same_as(x) }] }
reference: reference.js
cases: [{ dims: { side: ${side} } }]
entry_point: kernel.wgsl
threads: [side / 4, side]
\`\`\``;

/** Resident bytes. */
interface Peaks {
  largest: number;
  together: number;
}

async function peaksOf(cwd: string, side: number): Promise<Peaks> {
  writeFileSync(join(cwd, 'contract.fkc.md'), contractOf(side));
  const peaks = { largest: 0, together: 0 };
  await watchRun(ROOT, cwd, 'status', (texts) => {
    const sizes = (field: string): number[] =>
      [...texts.values()].map((text) => 1024 * Number(new RegExp(`${field}:\\s*(\\d+)`).exec(text)?.[1] ?? 0));
    // Between a fork and its exec, a child seems to have all its parent's memory.
    const resident = [...new Set(sizes('VmRSS'))];
    peaks.largest = Math.max(peaks.largest, ...sizes('VmHWM'));
    peaks.together = Math.max(
      peaks.together,
      resident.reduce((sum, size) => sum + size, 0),
    );
  });
  return peaks;
}

export async function largeCase(): Promise<void> {
  if (process.platform !== 'linux') return console.log('\nThe benchmark `large-case` needs Linux.');
  const cwd = mkdtempSync(join(tmpdir(), 'assay-large-'));
  try {
    writeFileSync(join(cwd, 'kernel.wgsl'), KERNEL);
    writeFileSync(join(cwd, 'reference.js'), REFERENCE);
    // The first run may bundle the command.
    await peaksOf(cwd, 4);
    const idle = await peaksOf(cwd, 4);
    const large = await peaksOf(cwd, SIDE);
    const mebibytes = (bytes: number): string => `${Math.round(bytes / 2 ** 20)} MiB`;
    const told = ({ largest, together }: Peaks): string =>
      `${mebibytes(largest)} in the largest process, ${mebibytes(together)} in all together`;
    console.log(`\nPeak memory of \`assay run\`, with ${mebibytes(OPERAND_BYTES)} of operands`);
    console.log(`  ${SIDE} × ${SIDE}  ${told(large)}\n  4 × 4        ${told(idle)}`);
    printRatio('the largest process, over the operands', large.largest / OPERAND_BYTES, { most: 5 });
    printRatio('all processes, over the operands', large.together / OPERAND_BYTES);
    const added = large.together - idle.together;
    printRatio('all processes less what they take on 4 × 4, over the operands', added / OPERAND_BYTES, { most: 5 });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
