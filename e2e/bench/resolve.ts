// Resolving contracts, beside only parsing them.
import { fromMarkdown } from 'mdast-util-from-markdown';
import { parseDocument } from 'yaml';
import { resolveProject } from '../../src/contract/resolve.ts';
import { median } from '../../src/timing/statistics.ts';
import { printRatio, printSamples } from './report.ts';
import { inTurns } from './turns.ts';

const ROUNDS = 7;
const SECTIONS_IN_A_FILE = 10;
const LAYOUT = '{ contiguous: accepted, strided: accepted, broadcast_stride0: accepted, start_offset: rejected }';

let serial = 0;

/** Every section is new, so that nothing is found in a cache. */
function section(): string {
  const id = ++serial;
  const inputs = ['lhs', 'rhs', 'mask'].slice(0, 1 + (id % 3)).map(
    (name) => `    - name: ${name}
      dtypes: [${['F32', 'F16', 'BF16', 'F64'].slice(0, 1 + (id % 4)).join(', ')}]
      layout: ${LAYOUT}
      rank: any`,
  );
  return `## op_${id}

Combines its inputs element by element. The output is **fresh** and dense, and \`lhs\` decides its dtype.

\`\`\`fkc
kernel: op_${id}
op_kind: Op${id % 100}
blurb: "Elementwise operation number ${id}."
entry_point: "generated::op_${id}"
accept:
  inputs:
${inputs.join('\n')}
return:
  outputs:
    - { name: out, dtype_rule: passthrough(lhs), shape_rule: same_as(lhs), aliasing: none }
cost:
  provenance: declared
  class: cheap_elementwise
  flops: "${id} * n"
  bytes_moved: "${inputs.length + 1} * n * dtype_bytes"
precision: { bit_stable_on_same_hardware: true, max_ulp: ${id % 4}, audited: true }
determinism: same_hardware_bitwise
\`\`\`
`;
}

function file(): string {
  const head = '---\nfkc_version: 1\nprovider: { name: generated, backend: Cpu, kernel_source: portable }\n---\n';
  return [head, ...Array.from({ length: SECTIONS_IN_A_FILE }, section)].join('\n');
}

function projectOf(sections: number): Map<string, string> {
  return new Map(Array.from({ length: sections / SECTIONS_IN_A_FILE }, (_, i) => [`${i}.fkc.md`, file()]));
}

/** `count` must come to the number of sections, which shows that the work was done. */
function timed(project: Map<string, string>, count: (project: Map<string, string>) => number): number {
  const started = performance.now();
  const found = count(project);
  const ms = performance.now() - started;
  if (found !== project.size * SECTIONS_IN_A_FILE) throw new Error(`Only ${found} sections came through.`);
  return ms;
}

const resolved = (project: Map<string, string>): number =>
  resolveProject(project).sections.filter(({ outcome }) => outcome === 'resolved').length;

const parsed = (blocksOf: (text: string) => string[]) => (project: Map<string, string>) =>
  [...project.values()].flatMap(blocksOf).filter((block) => parseDocument(block).errors.length === 0).length;

const byMarkdown = (text: string): string[] =>
  fromMarkdown(text).children.flatMap((node) => (node.type === 'code' ? node.value : []));
const byFences = (text: string): string[] => text.split(/^```.*\n/m).filter((_, i) => i % 2 === 1);

export async function resolve(): Promise<void> {
  const samples = await inTurns(ROUNDS, {
    'parse Markdown and YAML, 1,000': () => timed(projectOf(1000), parsed(byMarkdown)),
    'parse the YAML alone, 1,000': () => timed(projectOf(1000), parsed(byFences)),
    'resolve 1,000': () => timed(projectOf(1000), resolved),
    'resolve 10,000': () => timed(projectOf(10_000), resolved),
    'resolve 1,000 again, one file edited': () => {
      const project = projectOf(1000);
      const before = new Set(resolveProject(project).sections);
      const ms = timed(project.set('0.fkc.md', file()), resolved);
      const redone = resolveProject(project).sections.filter((one) => !before.has(one));
      if (redone.some((one) => one.file !== '0.fkc.md')) throw new Error('An edit resolved another file again.');
      return ms;
    },
  });
  printSamples(`Resolving generated sections, ${SECTIONS_IN_A_FILE} in a file`, samples);
  const [parse, yaml, small, large, again] = Object.values(samples).map(median) as [
    number,
    number,
    number,
    number,
    number,
  ];
  printRatio('Resolving over parsing', small / parse, { most: 1.5 });
  printRatio('Resolving over parsing the YAML alone', small / yaml);
  printRatio('Ten times the sections', large / small, { most: 12 });
  printRatio('After an edit to one file of 100, whose sections alone were redone', again / small);
}
