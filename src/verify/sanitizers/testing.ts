import { afterAll } from 'vitest';
import { unwrap } from '../../base/outcome.ts';
import { gpu, main, project } from '../../engine/testing.ts';
import { Device } from '../../gpu/device.ts';
import { startingContents } from '../poison.ts';
import { sanitize } from '../sanitize.ts';
import { problemsOf } from '../select.ts';
import { TestData } from '../test-data.ts';

export const device = await Device.open(gpu);
afterAll(() => device.gpu.destroy());

export const TIMEOUT = { seconds: 60, advice: '' };

export function prepared(
  files,
  problem = problemsOf(files, {})[0],
  variant = problem.variants[0],
  instrumented = true,
) {
  const workload = unwrap(problem.workload);
  const { plan } = unwrap(problem.plan(variant, { instrumented }));
  return { plan, contents: startingContents(plan, new TestData(files, workload, null).inputs(), 0) };
}

/** Sanitizes the `project` of these options. */
export function sanitized(options) {
  const { plan, contents } = prepared(project(options));
  return sanitize(device, plan, contents, TIMEOUT);
}

/** Eight threads, in workgroups of four, for eight elements. */
export const kernel = (head, body, options = {}) => ({ wgsl: `${head}\n${main(body)}`, len: 8, ...options });

/**
 * What is found, and what should be. A line that ends in `// out` must be out of bounds. Lines that end in the same
 * `// race N` must race with each other, or one such line with itself. Nothing else may be found, or go untested.
 */
export async function verdicts(options) {
  const { findings, untested } = await sanitized(options);
  const lines = options.wgsl
    .split('\n')
    .map((text, i) => ({ mark: /\/\/ (out|race \d+)$/.exec(text)?.[1], line: i + 1 }));
  const marked = (wanted) => lines.flatMap(({ mark, line }) => (mark === wanted ? line : []));
  const races = new Set(lines.flatMap(({ mark }) => (mark?.startsWith('race') ? mark : [])));
  const wanted = [
    ...marked('out').map((line) => `out-of-bounds ${line}`),
    ...[...races].map((mark) => `race ${marked(mark)}`),
  ];
  const got = findings.map(({ code, line, related }) => {
    const both = new Set([line, code === 'race' ? related[0].line : line]);
    return `${code} ${[...both].sort((a, b) => a - b)}`;
  });
  return { got: [...got.sort(), ...Object.values(untested)], wanted: wanted.sort(), findings };
}
