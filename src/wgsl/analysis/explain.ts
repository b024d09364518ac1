// From a path in the uniformity graph to a message about the user's code.
import { error, withoutVia, type Diagnostic, type Span } from '../../base/diagnostic.ts';
import type { Expression } from '../syntax/ast.ts';
import { print } from '../syntax/printer.ts';
import { withoutParens } from '../syntax/tree.ts';
import type { Rule } from './collectives.ts';
import type { Requirement, Source, Vertex } from './graph.ts';

export interface Violation {
  requirement: Requirement;
  /** From the requirement's vertex to the source's. */
  path: Vertex[];
  source: Source;
}

/** A longer expression is named by its line alone. */
const MAX_QUOTED = 60;

function quoted(what: string, node: Expression): string {
  const { text } = print(withoutParens(node));
  return text.length > MAX_QUOTED ? `the ${what}` : `the ${what} \`${text}\``;
}

/** The path from the built-in's own call, out through the calls that lead to it. */
function wholePath({ requirement, path }: Violation): Vertex[] {
  const parts = [path];
  for (let { through } = requirement; through; { through } = through.requirement) parts.push(through.path);
  return parts.reverse().flat();
}

function describe(source: Source, line: string): string {
  if (source.kind === 'result')
    return `the result of \`${source.node.name}\` on ${line}, which may differ between threads.`;
  if (source.kind === 'input') {
    const { node, builtin } = source;
    return `\`${node.name}\` on ${line}, which holds \`${builtin}\` and so is not uniform.`;
  }
  const read = `\`${source.root.name}\`, read on ${line}`;
  if (source.space === 'private') return `${read}, of which each thread has its own copy.`;
  const memory = `${read}, which is writable memory and so may differ between threads.`;
  return source.space === 'workgroup' ? `${memory} \`workgroupUniformLoad\` gives a uniform value.` : memory;
}

export function explain(violation: Violation, { scope, filter }: Rule): Diagnostic {
  const { requirement, source } = violation;
  const { builtin, argument, through } = requirement;
  const related: NonNullable<Diagnostic['related']> = [];
  const lineOf = ({ span }: { span: Span }, message: string): string => {
    related.push({ ...withoutVia(span), message });
    return span.file === builtin.span.file ? `line ${span.line}` : `line ${span.line} of \`${span.file}\``;
  };

  // The path starts in control flow, and the last condition there is the one on which threads part.
  const path = wholePath(violation);
  const values = argument ? 0 : path.findIndex(({ flow }) => !flow);
  const parting = path.slice(0, values).findLastIndex(({ condition }) => condition);
  const condition = path[parting]?.condition;
  const previous = path.slice(0, Math.max(parting, 0)).findLastIndex(({ condition }) => condition);
  const jump = path.slice(previous + 1, Math.max(parting, 0)).findLast((vertex) => vertex.jump)?.jump;
  const indirect = path.slice(values).findLast((vertex) => vertex.condition)?.condition;

  const name = `\`${builtin.callee.name}\``;
  const sentences = [
    argument
      ? `${name} needs ${quoted('argument', argument)} to be uniform: the same in every thread of the ${scope}.`
      : `${name} must be in uniform control flow, where every thread of the ${scope} reaches it.`,
  ];
  if (through) sentences.push(`It is reached through the call on ${lineOf(through.call, 'The call is here.')}.`);
  let subject = 'That argument depends';
  if (condition) {
    const named = `${quoted('condition', condition)} on ${lineOf(condition, 'Threads may part ways here.')}`;
    subject = `Whether a thread does so is decided by ${named}, which depends`;
    if (jump) {
      const line = lineOf(jump, 'Some threads may leave here.');
      subject = `Some threads may take the \`${jump.kind}\` on ${line}, because ${named} depends`;
    }
  }
  if (indirect && indirect !== condition)
    subject += `, through ${quoted('condition', indirect)} on ${lineOf(indirect, 'This decides the value.')},`;
  sentences.push(`${subject} on ${describe(source, lineOf(source.node, 'This may differ between threads.'))}`);
  if (filter) sentences.push(`If that is intended, add \`diagnostic(off, ${filter});\`.`);
  return { ...error('compile', sentences.join(' '), builtin.callee.span), related };
}
