// A reference's exported functions, from acorn's tolerant parser.
import type { AnyNode, Program } from 'acorn';
import { parse } from 'acorn-loose';
import { full } from 'acorn-walk';
import { hideRanges, type OffsetRange } from '../text.ts';

export interface ExportedFunction {
  name: string;
  /** Offsets: of the name, and of the function's start and end. */
  at: number;
  start: number;
  end: number;
  parameter: AnyNode | undefined;
}

export interface Script {
  /** With its comments and strings hidden. */
  code: string;
  /** Children come before their parents. */
  nodes: AnyNode[];
  exports: ExportedFunction[];
}

export const identifierName = (node: AnyNode | null | undefined): string =>
  node?.type === 'Identifier' ? node.name : '';

/** Each name that a statement declares, with its value. */
function declaredBy(node: AnyNode | null | undefined): [name: AnyNode, value: AnyNode][] {
  if (node?.type === 'ExportNamedDeclaration') return declaredBy(node.declaration);
  if (node?.type === 'FunctionDeclaration' && node.id) return [[node.id, node]];
  return node?.type === 'VariableDeclaration'
    ? node.declarations.flatMap(({ id, init }) => (init ? [[id, init]] : []))
    : [];
}

function exportsOf({ body }: Program, code: string): ExportedFunction[] {
  const declared = new Map(body.flatMap(declaredBy).map(([id, value]) => [identifierName(id), value]));
  const exported = (name: string, at: number, written: AnyNode): ExportedFunction[] => {
    const value = written.type === 'Identifier' ? declared.get(written.name) : written;
    // Until its arrow is typed, `({ x })` is an object.
    const parameters =
      value?.type === 'ObjectExpression' && code[value.start - 1] === '('
        ? [value]
        : value && 'params' in value && value.params;
    return parameters ? [{ name, at, start: value!.start, end: value!.end, parameter: parameters[0] }] : [];
  };
  return body
    .flatMap((node) => {
      if (node.type === 'ExportDefaultDeclaration')
        return exported('default', code.indexOf('default', node.start), node.declaration);
      if (node.type !== 'ExportNamedDeclaration') return [];
      const pairs = [...declaredBy(node), ...node.specifiers.map((one) => [one.exported, one.local] as const)];
      return pairs.flatMap(([id, value]) => exported(identifierName(id), id.start, value));
    })
    .filter(({ name }) => /^[\p{XIDS}_$]/u.test(name));
}

export function readScript(source: string): Script {
  const hidden: OffsetRange[] = [];
  const nodes: AnyNode[] = [];
  try {
    const onComment = (_block: boolean, _text: string, start: number, end: number): void =>
      void hidden.push([start, end]);
    const program = parse(source, { ecmaVersion: 'latest', sourceType: 'module', onComment });
    full(program, (node) => nodes.push(node));
    for (const node of nodes)
      if (node.type === 'TemplateElement' || (node.type === 'Literal' && typeof node.value === 'string'))
        hidden.push([node.start, node.end]);
    const code = hideRanges(
      source,
      hidden.sort(([a], [b]) => a - b),
    );
    return { code, nodes, exports: exportsOf(program, code) };
  } catch {
    // Even this parser gives up on some text, such as brackets that nest thousands deep.
    return { code: source, nodes: [], exports: [] };
  }
}
