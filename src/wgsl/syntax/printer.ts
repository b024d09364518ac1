import type { Span } from '../../base/diagnostic.ts';
import type { Attribute, Binary, Expression, Node } from './ast.ts';
import { mayHold } from './operators.ts';

type Part = string | Node | Part[] | null | false;

// Layout marks, which no WGSL token can equal.
const LINE = '\n';
const INDENT = '\t';
const OUTDENT = '\b';

const separated = (nodes: Part[], by: string): Part[] => nodes.map((node, i) => (i > 0 ? [by, node] : node));
const template = (args: Node[]): Part => args.length > 0 && ['<', separated(args, ', '), '>'];
const before = (attributes: Attribute[]): Part => attributes.map((attribute) => [attribute, ' ']);
const braces = (lines: Part[]): Part =>
  lines.length === 0 ? '{}' : ['{', INDENT, lines.map((line) => [LINE, line]), OUTDENT, LINE, '}'];

const SELF_CLOSING = new Set(['block', 'if', 'switch', 'for', 'while', 'loop', 'continuing', 'struct', 'fn']);
const terminated = (node: Node): Part => (SELF_CLOSING.has(node.kind) ? node : [node, ';']);

// A parsed tree keeps its own parentheses. These are for the trees that passes build.
const wrapped = (node: Expression, needed: boolean): Part => (needed ? ['(', node, ')'] : node);
const object = (node: Expression): Part => wrapped(node, node.kind === 'binary' || node.kind === 'unary');
function operand(parent: Binary, side: 'left' | 'right'): Part {
  const node = parent[side];
  return wrapped(node, node.kind === 'binary' && !mayHold(parent.op, node.op, side));
}

function partsOf(node: Node): Part {
  switch (node.kind) {
    case 'literal':
      return node.text;
    case 'name':
      return [node.name, template(node.template)];
    case 'call':
      return [node.callee, '(', separated(node.args, ', '), ')'];
    case 'unary': {
      const doubled = node.operand.kind === 'unary' && node.operand.op === node.op;
      return [node.op, doubled && ' ', wrapped(node.operand, node.operand.kind === 'binary')];
    }
    case 'binary':
      return [operand(node, 'left'), ` ${node.op} `, operand(node, 'right')];
    case 'member':
      return [object(node.object), node.object.kind === 'literal' && ' ', '.', node.member];
    case 'index':
      return [object(node.object), '[', node.index, ']'];
    case 'paren':
      return ['(', node.inner, ')'];
    case 'attribute':
      return ['@', node.name, node.args.length > 0 && ['(', separated(node.args, ', '), ')']];
    case 'variable': {
      const head = [before(node.attributes), node.keyword, template(node.template), ' ', node.name];
      return [head, node.type && [': ', node.type], node.init && [' = ', node.init]];
    }
    case 'block':
      return [before(node.attributes), braces(node.body.map(terminated))];
    case 'assign':
      return [node.target ?? '_', node.value ? [` ${node.op} `, node.value] : node.op];
    case 'if':
      return [before(node.attributes), 'if ', node.test, ' ', node.then, node.otherwise && [' else ', node.otherwise]];
    case 'clause': {
      const selectors = separated(node.isDefault ? [...node.selectors, 'default'] : node.selectors, ', ');
      return [node.selectors.length > 0 && 'case ', selectors, ': ', node.body];
    }
    case 'switch':
      return [before(node.attributes), 'switch ', node.value, ' ', before(node.bodyAttributes), braces(node.clauses)];
    case 'for':
      return [before(node.attributes), 'for (', node.init, '; ', node.test, '; ', node.update, ') ', node.body];
    case 'while':
      return [before(node.attributes), 'while ', node.test, ' ', node.body];
    case 'loop':
      return [before(node.attributes), 'loop ', node.body];
    case 'const_assert':
      return ['const_assert ', node.test];
    case 'invoke':
      return node.call;
    case 'continuing':
      return ['continuing ', node.body];
    case 'break':
      return ['break', node.test && [' if ', node.test]];
    case 'continue':
    case 'discard':
      return node.kind;
    case 'return':
      return ['return', node.value && [' ', node.value]];
    case 'field':
      return [before(node.attributes), node.name, ': ', node.type];
    case 'parameter':
      return node.name;
    case 'struct':
      return ['struct ', node.name, template(node.generics), ' ', braces(node.members.map((member) => [member, ',']))];
    case 'alias':
      return ['alias ', node.name, ' = ', node.type];
    case 'fn': {
      const head = node.attributes.length > 0 && [separated(node.attributes, ' '), LINE];
      const result = node.result && ['-> ', before(node.resultAttributes), node.result, ' '];
      return [
        head,
        'fn ',
        node.name,
        template(node.generics),
        '(',
        separated(node.params, ', '),
        ') ',
        result,
        node.body,
      ];
    }
    case 'directive':
      return node.keyword === 'diagnostic'
        ? `diagnostic(${node.words.join(', ')})`
        : `${node.keyword} ${node.words.join(', ')}`;
    case 'module':
      return [...node.directives, ...node.declarations].map((item, i, all) => {
        const apart = i > 0 && (SELF_CLOSING.has(item.kind) || groupOf(item) !== groupOf(all[i - 1]!));
        return [apart && LINE, terminated(item), LINE];
      });
  }
}

const groupOf = (node: Node): string => (node.kind === 'variable' ? node.keyword : node.kind);

/** Standard WGSL for a tree, and the way back from it to the user's files. */
export function print(root: Node): { text: string; map: SourceMap } {
  const map: SourceMap = [];
  let text = '';
  let depth = 0;
  const write = (part: Part): void => {
    if (!part) return;
    if (part === INDENT) depth++;
    else if (part === OUTDENT) depth--;
    else if (part === LINE) text += `\n${'  '.repeat(depth)}`;
    else if (typeof part === 'string') text += part;
    else if (Array.isArray(part)) for (const each of part) write(each);
    else {
      const start = text.length;
      write(partsOf(part));
      map.push({ start, end: text.length, span: part.span });
    }
  };
  write(root);
  return { text, map };
}

/** Ranges of printed text and where each came from. A range is listed after all those inside it. */
export type SourceMap = { start: number; end: number; span: Span }[];

/** Where the printed text from `start` to `end` came from: the smallest node that holds it all. */
export function originOf(map: SourceMap, start: number, end: number): Span | undefined {
  return map.find((range) => range.start <= start && Math.max(end, start + 1) <= range.end)?.span;
}

/** Gives the offset in printed text of a line and column. */
export function offsetsIn(text: string): (line: number, column: number) => number {
  const starts = [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];
  return (line, column) => (starts[line - 1] ?? text.length) + column - 1;
}
