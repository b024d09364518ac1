// Contracts for tests to vary: each helper takes the top-level keys to replace, as YAML, with null to drop one.
import { toLines } from './markdown.ts';
import { resolveProject } from './resolve.ts';

type Keys = Record<string, string | null>;

function block(defaults: Keys, changes: Keys) {
  const lines = Object.entries({ ...defaults, ...changes }).filter(([, value]) => value !== null);
  return ['```fkc', ...lines.map(([key, value]) => `${key}: ${value}`), '```', ''].join('\n');
}

export const inputs = (...items: string[]) => `{ inputs: [${items.map((item) => `{ ${item} }`).join(', ')}] }`;
export const outputs = (...items: string[]) => `{ outputs: [${items.map((item) => `{ ${item} }`).join(', ')}] }`;

export const X = 'name: x, dtypes: [F32], shape: [len]';

export function webGpu(changes: Keys = {}) {
  const defaults = {
    kernel: 'copy',
    accept: inputs(X),
    return: outputs('name: out, shape_rule: same_as(x)'),
    reference: 'ref.js',
    cases: '[{ name: small, dims: { len: 4 } }]',
    variants: '[{ variant: plain, entry_point: a.wgsl }]',
  };
  return block(defaults, changes);
}

export const FRONT = `---
fkc_version: 1
provider: { name: demo, backend: Cpu, kernel_source: portable, revision_base: "git:abc" }
---
`;

export function cpu(changes: Keys = {}) {
  const defaults = {
    kernel: 'neg',
    op_kind: 'Neg',
    blurb: 'Negates.',
    entry_point: 'demo::neg',
    accept: inputs('name: x, dtypes: [F32]'),
    return: outputs('name: out, dtype_rule: passthrough(x)'),
    cost: '{ provenance: declared, flops: "n" }',
    precision: '{ max_ulp: 0 }',
    determinism: 'bitwise',
  };
  return `## Section\n\n${block(defaults, changes)}`;
}

export const FILES = { 'a.wgsl': 'fn a() {}\n', 'b.wgsl': 'fn b() {}\n', 'ref.js': 'export default () => {};\n' };

export function resolve(text: string, files: Record<string, string | Uint8Array> = {}) {
  return resolveProject(new Map(Object.entries({ 'c.fkc.md': text, ...FILES, ...files })));
}

/** Each diagnostic as its code, the text that it marks, and its message. */
export function report(text: string, diagnostics = resolve(text).diagnostics) {
  const lines = toLines(text);
  return diagnostics.map(({ severity, code, line, column, endColumn, message }) => {
    const marked = lines[line - 1]!.slice(column - 1, endColumn - 1);
    return `${severity === 'warning' ? 'warning ' : ''}${code} «${marked}» ${message}`;
  });
}
