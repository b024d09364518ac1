// A project to ask about. In a file given to these helpers, ‸ marks the cursor.
import { complete, symbolAt } from './service.ts';
import type { CursorQuery, OnScreen } from './types.ts';

export const CONTRACT = `# Scale

\`\`\`fkc
kernel: scale
accept:
  inputs:
    - { name: x, dtypes: [F32, F16], shape: [rows, cols] }
    - name: bias
      dtypes: [F32]
      shape: [cols]
      optional: true
  op_params:
    fields:
      gain: { kind: f32 }
return:
  outputs:
    - { name: out, shape_rule: same_as(x) }
reference: ref.js
cases:
  - { name: small, dims: { rows: 2, cols: 3 }, params: { gain: 0.5 } }
  - { name: big, dims: { rows: 20, cols: 300 }, params: { gain: 2 } }
variants:
  - variant: tiled
    entry_point: k.wgsl::main
    tune: { TILE: [8, 16] }
    bind: { src: x, size: [cols, rows] }
    threads: [cols, rows]
\`\`\`
`;

const FILES = {
  'c.fkc.md': CONTRACT,
  'k.wgsl':
    'override width: u32;\nfn helper() {}\n@compute @workgroup_size(TILE)\nfn main() { out[0] = src[size.x]; }\n',
  'ref.js': 'export const other = () => {};\nexport default function ({ x, out }) {}\n',
};

export function queryOf(files: Record<string, string>, chosen: OnScreen = {}): CursorQuery {
  const [file, marked] = Object.entries(files).find(([, text]) => text.includes('‸'))!;
  const lines = marked.slice(0, marked.indexOf('‸')).split('\n');
  const project = new Map(Object.entries({ ...FILES, ...files, [file]: marked.replace('‸', '') }));
  return { project, chosen, file, line: lines.length, column: lines.at(-1)!.length + 1 };
}

/** The contract with its first `old` replaced. */
export function contract(old: string, text: string) {
  if (!CONTRACT.includes(old)) throw new Error(`The contract has no ${old}`);
  return { 'c.fkc.md': CONTRACT.replace(old, text) };
}

export const offers = (files: Record<string, string>) =>
  complete(queryOf(files))?.entries.map(({ name }) => name) ?? [];

export function hover(files: Record<string, string>, chosen?: OnScreen) {
  const { code, help = [] } = symbolAt(queryOf(files, chosen))?.entry ?? {};
  return [code, ...help].filter(Boolean).join('\n');
}

/** The file, and its line from the definition on. */
export function definition(files: Record<string, string>) {
  const query = queryOf(files);
  const at = symbolAt(query)?.entry.definition;
  return at && `${at.file} ${(query.project.get(at.file) as string).split('\n')[at.line - 1]!.slice(at.column - 1)}`;
}
