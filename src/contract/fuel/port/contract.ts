// A port's contract, laid out as a person would write it.
import { inline } from '../../edit/editing.ts';
import type { WrittenSection } from '../../schema.ts';
import { countOf, type Spelling } from './code.ts';
import type { PortDraft } from './draft.ts';
import { Namer, type PortOperand } from './signature.ts';

const scalar = (text: string): string => (/^\d+$/.test(text) ? text : inline(text));

function mapping(entries: [string, string | false | undefined][]): string {
  return `{ ${entries.flatMap(([key, value]) => (value ? `${scalar(key)}: ${value}` : [])).join(', ')} }`;
}

export function contractOf(section: WrittenSection, draft: PortDraft, wgsl: Spelling): string {
  const { inputs, outputs, dims, params, cost, where, notes } = draft;
  const kernel = new Namer().take(section.kernel ?? 'kernel');
  const shape = (operand: PortOperand): string => `[${draft.shapes.get(operand)!.map(scalar).join(', ')}]`;
  const op = (['fused_op', 'op_kind'] as const).find((key) => section[key]?.trim());
  const counts = [...new Set(outputs.map((output) => countOf(draft, output)))];
  const renamed = [...wgsl].filter(([name, other]) => name !== other);
  const values = (entries: [string, string][]): string | false => entries.length > 0 && mapping(entries);

  const block = [
    `kernel: ${scalar(kernel)}`,
    op && `${op}: ${scalar(section[op]!.trim())}`,
    section.blurb && `blurb: ${JSON.stringify(section.blurb)}`,
    'accept:',
    '  inputs:',
    ...inputs.map(
      (input) =>
        `    - ${mapping([
          ['name', scalar(input.name)],
          ['dtypes', `[${input.dtypes.join(', ')}]`],
          ['shape', shape(input)],
          ['optional', input.optional && 'true'],
        ])}`,
    ),
    params.length > 0 && '  op_params:\n    fields:',
    ...params.map(({ name, kind }) => `      ${scalar(name)}: { kind: ${kind} }`),
    'return:',
    section.return?.outputs?.length ? '  outputs:' : '  bundle:',
    ...outputs.map((output) => {
      const { name, dtypeRule, host, accumulates } = output;
      const aliasing = host ? `in_place(${host.name})` : accumulates && `accumulate(${name})`;
      return `    - ${mapping([
        ['name', scalar(name)],
        ['dtype_rule', dtypeRule],
        ['shape', shape(host ?? output)],
        ['aliasing', aliasing],
      ])}`;
    }),
    cost.length > 0 && `cost: ${mapping(cost.map(([key, formula]) => [key, scalar(formula)]))}`,
    where.length > 0 && `where: [${where.map(scalar).join(', ')}]`,
    'reference: reference.js',
    'cases:',
    `  - ${mapping([
      ['name', 'small'],
      ['dims', values([...dims].map(([dim, value]) => [dim, String(value)]))],
      ['params', values(params.map(({ name, value }) => [name, value]))],
    ])}`,
    'variants:',
    '  - variant: first',
    '    entry_point: kernel.wgsl',
    `    threads: [${scalar(counts.length > 1 ? `max(${counts.join(', ')})` : counts[0]!)}]`,
    renamed.length > 0 && `    bind: ${mapping(renamed.map(([name, other]) => [other, scalar(name)]))}`,
  ];
  const checks = [
    "The shapes and the case are drafted from the original's ranks, constraints and rules. Check them first.",
    "The original's precision, determinism and layouts describe other code, and are not carried over.",
    ...renamed.map(([name, other]) => `The WGSL cannot use the name \`${name}\`, so there it is \`${other}\`.`),
    ...notes,
  ];
  return `# ${kernel} on WebGPU

This port fails until you fill in both \`kernel.wgsl\`, which does the work, and \`reference.js\`, which says what is right.

${checks.map((note) => `- ${note}`).join('\n')}

\`\`\`fkc
${block.filter(Boolean).join('\n')}
\`\`\`
`;
}
