import { context, main, project } from '../../engine/testing.ts';
import { problemsOf } from '../select.ts';

/** The first problem of a project, with the simulator in the adapter's place. */
export const simulated = (files, selection = {}) =>
  problemsOf(files, selection, { ...context, simulation: 'always' })[0];

/** Sanitizes the `project` of these options. */
export function sanitized(options, more = {}) {
  const problem = simulated(project(options));
  return problem.sanitize(problem.candidateOf(problem.variants[0]), more);
}

export const codes = ({ findings }) => findings.map(({ code, file, line }) => `${code} ${file}:${line}`).sort();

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
  const gaps = Object.values(untested).filter((why) => !why.startsWith('The kernel has a race'));
  return { got: [...got.sort(), ...gaps], wanted: wanted.sort(), findings };
}
