// What the tuner's benchmarks run on.
import type { Project } from '../../src/base/project.ts';
import { Devices } from '../../src/gpu/device.ts';
import { openGpu } from '../../src/node/dawn.ts';
import { callReference } from '../../src/node/reference.ts';
import { Candidates } from '../../src/tune/candidates.ts';
import { DeviceEvaluator } from '../../src/tune/device-evaluator.ts';
import { POLICY, type PolicyInput } from '../../src/tune/policy.ts';
import { verdictCache } from '../../src/verify/problem.ts';
import { problemsOf } from '../../src/verify/select.ts';

const KERNEL = `@compute @workgroup_size(WX, WY)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = i32(id.y) * TM;
  let col = i32(id.x) * TN;
  if (row >= m || col >= n) { return; }
  var sum: array<array<f32, TN>, TM>;
  for (var p = 0; p < k; p++) {
    var right: array<f32, TN>;
    @unroll for (var j = 0; j < TN; j++) { right[j] = b[p * n + col + j]; }
    @unroll for (var i = 0; i < TM; i++) {
      let left = a[(row + i) * k + p];
      @unroll for (var j = 0; j < TN; j++) { sum[i][j] += left * right[j]; }
    }
  }
  @unroll for (var i = 0; i < TM; i++) {
    @unroll for (var j = 0; j < TN; j++) { c[(row + i) * n + col + j] = sum[i][j]; }
  }
}`;

const REFERENCE = `export default function ({ a, b, c, m, n, k }) {
  for (let i = 0; i < m; i++)
    for (let p = 0; p < k; p++) for (let j = 0; j < n; j++) c[i * n + j] += a[i * k + p] * b[p * n + j];
}`;

/** A register-tile matmul with these lists of `TM`, `TN`, `WX` and `WY`. The tiles must divide `m` and `n`. */
export function matmulProject(
  tune: Record<string, number[]>,
  dims: Record<string, number | number[]>,
  more = '',
): Project {
  const contract = `kernel: matmul
accept:
  inputs:
    - { name: a, dtypes: [F32], shape: [m, k] }
    - { name: b, dtypes: [F32], shape: [k, n] }
return: { outputs: [{ name: c, shape: [m, n] }] }
reference: reference.js
cases: [{ dims: ${JSON.stringify(dims)} }]
variants: [{ variant: tile, entry_point: tile.wgsl, threads: [n / TN, m / TM], tune: ${JSON.stringify(tune)} }]`;
  return new Map([
    ['contract.fkc.md', `\`\`\`fkc\n${contract}\n\`\`\`\n`],
    ['tile.wgsl', `${KERNEL}\n${more}`],
    ['reference.js', REFERENCE],
  ]);
}

/** An evaluator for each case, on a device of their own, which has compiled nothing yet. */
export async function evaluatorsFor(project: Project, policy: PolicyInput, rounded = false) {
  const devices = new Devices(await openGpu(rounded));
  const device = await devices.current();
  if (!device) throw new Error('There is no WebGPU adapter.');
  const context = { device, runtime: '', policy: POLICY.parse(policy) };
  const candidateSets = problemsOf(project, {}, { devices, callReference, verdicts: verdictCache() }).map(
    (problem) => new Candidates(context, problem),
  );
  return {
    ...context,
    candidateSets,
    evaluators: candidateSets.map((candidates) => new DeviceEvaluator(candidates)),
    close: () => devices.close(),
  };
}
