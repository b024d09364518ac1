// Gives a kernel a reference to fill in: a new file, and one more line in the contract.
import type { YAMLMap } from 'yaml';
import { startOf, type Span } from '../../base/diagnostic.ts';
import { capture, fail, type Outcome } from '../../base/outcome.ts';
import { resolvePath, type Project } from '../../base/project.ts';
import { kernelNamed } from '../resolve.ts';
import { blockAround, indentAt, lineEndOf, type Edit } from './editing.ts';

const JAVASCRIPT = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof var void while with yield`.split(/\s+/),
);

/** It cannot be the name of an argument. */
export const isJavaScriptWord = (name: string): boolean => JAVASCRIPT.has(name);

interface Signature {
  inputs: string[];
  outputs: { name: string; struct: boolean }[];
  /** Its dims and params. */
  values: string[];
}

/** It throws until it is filled in, so that no kernel passes or fails against a stub. */
export function referenceStub({ inputs, outputs, values }: Signature): string {
  const names = [...new Set([...inputs, ...outputs.map(({ name }) => name), ...values])];
  const local = (name: string): string => (isJavaScriptWord(name) ? `${name}_` : name);
  const i = names.includes('i') ? 'index_' : 'i';
  const fills = outputs.map(({ name, struct }) =>
    struct
      ? `  // \`${name}\` has such an array for each member of its struct.`
      : `  for (let ${i} = 0; ${i} < ${local(name)}.length; ${i}++) ${local(name)}[${i}] = 0;`,
  );
  return `// Each operand is a flat, row-major array. Fill the outputs with the values that the kernel should give.
export default function ({ ${names.map((name) => (isJavaScriptWord(name) ? `${name}: ${local(name)}` : name)).join(', ')} }) {
${fills.join('\n')}
  throw new Error('This reference is a stub. Compute the outputs above, and then delete this line.');
}
`;
}

export interface AddedReference {
  /** The contract and the stub. */
  files: [path: string, text: string][];
  /** Where to start writing. */
  at: Span;
}

function insertion(text: string, root: YAMLMap.Parsed, name: string): Edit {
  const entry = `reference: ${name}`;
  const pair = (key: string): YAMLMap.Parsed['items'][0] | undefined =>
    root.items.find((one) => String(one.key) === key);
  const absent = pair('reference');
  if (absent) return [absent.key.range[0], absent.value?.range[1] ?? absent.key.range[1], entry];
  if (root.flow) return [root.range[0] + 1, root.range[0] + 1, ` ${entry},`];
  const end = lineEndOf(text, pair('return')?.value ?? root);
  return [end, end, `\n${indentAt(text, root.range[0])}${entry}`];
}

export function addReference(project: Project, kernelName: string): Outcome<AddedReference> {
  return capture(() => {
    const kernel =
      kernelNamed(project, kernelName) ?? fail('binding', `There is no kernel \`${kernelName}\` now.`, startOf(''));
    const { span, inputs, outputs, params, cases, reference } = kernel;
    if (reference) fail('binding', `\`${kernelName}\` has a reference already.`, span);
    const taken = new Set([...project.keys()].map((path) => path.toLowerCase()));
    let name = 'reference.js';
    for (let count = 2; taken.has(resolvePath(span.file, name)!.toLowerCase()); count++) name = `reference-${count}.js`;
    const path = resolvePath(span.file, name)!;

    const { text, root, fileAfter } = blockAround(project.get(span.file) as string, span);
    const stub = referenceStub({
      inputs: inputs.map(({ name }) => name),
      outputs: outputs.map(({ name, element }) => ({ name, struct: !!element })),
      values: [...(cases[0]?.dims.keys() ?? []), ...params.map(({ name }) => name)],
    });
    const files: AddedReference['files'] = [
      [span.file, fileAfter(insertion(text, root.node as YAMLMap.Parsed, name))],
      [path, stub],
    ];
    return { files, at: { ...startOf(path), line: 3, endLine: 3, column: 3, endColumn: 3 } };
  });
}
