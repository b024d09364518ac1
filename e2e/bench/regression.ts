// Whether `run --against` is a gate to rely on: it must fail a kernel that does 1.25 times the work, and pass one that
// is unchanged. Each try opens a new device, with new buffers.
import { open, type Files } from '../../src/node/index.ts';
import { median } from '../../src/timing/statistics.ts';
import { printGoal } from './report.ts';

const MAX_SLOWDOWN = 1.1;
const ROUNDS = 400;

/** Nearly all of its time goes on a loop of `rounds` iterations, which leaves the answer as it is. */
function kernelWith(rounds: number): Files {
  return {
    'contract.fkc.md': `\`\`\`fkc
kernel: copy
accept: { inputs: [{ name: x, dtypes: [F32], shape: [len] }] }
return: { outputs: [{ name: out, shape_rule: same_as(x) }] }
reference: reference.js
cases: [{ dims: { len: 4096 } }]
variants: [{ variant: looped, entry_point: copy.wgsl }]
\`\`\``,
    'reference.js': 'export default ({ x, out }) => out.set(x);',
    'copy.wgsl': `@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var least = x[id.x];
  for (var i = 0u; i < ${rounds}; i++) { least = min(least, x[(id.x + i) % len] + 4.0); }
  out[id.x] = least;
}`,
  };
}

export async function regression(tries = 20): Promise<void> {
  console.log(`\nThe gate \`run --against\` with \`--max-slowdown ${MAX_SLOWDOWN}\``);
  const least = Math.ceil(0.95 * tries);
  for (const factor of [1.25, 1]) {
    const ratios: number[] = [];
    let failed = 0;
    for (let i = 0; i < tries; i++) {
      const project = await open(kernelWith(factor * ROUNDS));
      const { results, diagnostics } = await project.run({ against: kernelWith(ROUNDS), maxSlowdown: MAX_SLOWDOWN });
      await project.close();
      const against = results[0]?.against;
      if (!against) throw new Error(`Nothing was compared: ${JSON.stringify([results[0]?.findings, diagnostics])}`);
      ratios.push(against.ratio);
      if (diagnostics.some(({ code }) => code === 'slowdown')) failed++;
    }
    const [what, right] = factor > 1 ? [`${factor}× the work fails`, failed] : ['no change passes', tries - failed];
    const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
    const figure = `${what} in ${right} of ${tries} tries, measured as ${median(ratios).toFixed(2)}×, from ${range}`;
    printGoal(figure, right >= least, `at least ${least}`);
  }
}
