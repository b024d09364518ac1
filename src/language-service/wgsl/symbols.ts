// What a WGSL file declares, and where each name is in scope, from the tree that the parser recovers.
import type { Span } from '../../base/diagnostic.ts';
import type { Inactive } from '../../wgsl/preprocess/branches.ts';
import type { Fn, Module, Named, Node, Struct } from '../../wgsl/syntax/ast.ts';
import { tokenize } from '../../wgsl/syntax/lexer.ts';
import { parsePartial } from '../../wgsl/syntax/parser.ts';
import { attributeOf, eachChild } from '../../wgsl/syntax/tree.ts';
import { hideRanges, type FileText, type OffsetRange } from '../text.ts';
import { plainWgsl } from './plain.ts';

export interface WgslSymbol {
  node: Named;
  text: FileText;
  keyword: 'var' | 'let' | 'const' | 'override' | 'alias' | 'struct' | 'fn' | 'generic' | 'param' | 'member';
  name: string;
  /** The offset of its name. */
  at: number;
  /** On one line, without attributes before it or a body. */
  code: string;
  /** Offsets: where its own text starts and ends, a body included. */
  start: number;
  end: number;
  /** What it is local to; undefined at module scope. */
  scope?: { end: number; owner?: WgslSymbol };
  members: WgslSymbol[];
  compute: boolean;
}

/** `code` is the file with its comments hidden. `symbols` are in source order, less those on `inactive` lines. */
export function readWgsl(
  text: FileText,
  inactive: Inactive[] = [],
): { code: string; module: Module; symbols: WgslSymbol[] } {
  const comments: OffsetRange[] = [];
  const tokens = tokenize(plainWgsl(text, inactive), text.file, (...range) => comments.push(range));
  const { module } = parsePartial(tokens, text.file);
  const code = hideRanges(text.content, comments);
  const endOf = ({ endLine, endColumn }: Span): number => text.offsetOf({ line: endLine, column: endColumn });

  const symbolOf = (node: Named, keyword: WgslSymbol['keyword'], scope?: WgslSymbol['scope']): WgslSymbol => {
    const start = text.offsetOf(node.span);
    const end = endOf((node.kind === 'fn' ? node.body : node).span);
    const last = node.kind === 'variable' ? node.template.at(-1) : undefined;
    const bare = node.kind === 'field' || node.kind === 'parameter';
    const at = bare ? start : code.indexOf(node.name, last ? endOf(last.span) : start + keyword.length);
    const head = code.slice(start, end).split('{', 1)[0]!.replace(/\s+/g, ' ').trim();
    const compute = node.kind === 'fn' && attributeOf(node, 'compute') !== undefined;
    return { node, text, keyword, name: node.name, at, code: head, start, end, scope, members: [], compute };
  };
  const symbols: WgslSymbol[] = [];
  const addOwner = (node: Fn | Struct): void => {
    const owner = symbolOf(node, node.kind);
    const scope = { end: owner.end, owner };
    symbols.push(owner);
    for (const one of node.generics) symbols.push(symbolOf(one, 'generic', scope));
    if (node.kind === 'fn') for (const one of node.params) symbols.push(symbolOf(one, 'param', scope));
    else owner.members = node.members.filter(({ name }) => name).map((one) => symbolOf(one, 'member', scope));
  };
  const visit = (node: Node, scope?: WgslSymbol['scope']): void => {
    if (node.kind === 'fn' || node.kind === 'struct') addOwner(node);
    if (node.kind === 'variable') symbols.push(symbolOf(node, node.keyword, scope));
    if (node.kind === 'alias') symbols.push(symbolOf(node, 'alias'));
    const inner = node.kind === 'block' || node.kind === 'for' ? { end: endOf(node.span) } : scope;
    eachChild(node, (child) => visit(child, inner));
  };
  visit(module);
  return { code, module, symbols: symbols.filter(({ name }) => name) };
}

/** A local is in scope only after its own initializer. */
export function visibleAt(symbols: WgslSymbol[], offset: number): WgslSymbol[] {
  return symbols.filter(
    ({ scope, end, at, name }) =>
      !scope || (end < offset && offset <= scope.end) || (at <= offset && offset <= at + name.length),
  );
}
