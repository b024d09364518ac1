// `var i = 0` is an i32, but an unrolled `i` is written as an abstract integer, so that `lane + i` and `1 << i` work.
// Where abstract arithmetic would give another value than the plain loop's, it is brought back to an i32's.
import { wrap } from '../sema/constants.ts';
import type { Expression, Node } from '../syntax/ast.ts';
import { callNode, holds } from '../syntax/tree.ts';
import { knownValue, literalOf } from './constant.ts';
import type { ModuleWriter } from './output.ts';

export class LooseCounters {
  /** The literals that stand for such a counter, and the constants that are made from one. */
  private readonly marked = new Set<Node | undefined>();

  constructor(private readonly output: ModuleWriter) {}

  mark<N extends Node>(node: N): N {
    this.marked.add(node);
    return node;
  }

  /** Takes each node as it is copied, after its children. */
  mend(node: Node): Node {
    if (this.marked.size === 0) return node;
    if (node.kind === 'variable') return node.keyword === 'const' && this.involved(node) ? this.mark(node) : node;
    if (node.kind === 'binary') {
      const value = this.abstractValue(node);
      if (value === undefined || wrap(value, 'i32') === value || !this.involved(node)) return node;
      // As generated, `1 << 31` can still become a u32.
      return this.mark(literalOf({ value: wrap(value, 'i32'), scalar: 'int', generated: true }, node.span));
    }
    if (node.kind !== 'call' || !/^(u32|bitcast)$/.test(node.callee.name) || node.args.length !== 1) return node;
    const [arg] = node.args as [Expression];
    const negative = (this.abstractValue(arg) ?? 0n) < 0n && this.involved(arg);
    return negative ? { ...node, args: [callNode('i32', [arg], arg.span)] } : node;
  }

  private abstractValue(node: Expression): bigint | undefined {
    const known = knownValue(node, this.output);
    return known?.scalar === 'int' ? (known.value as bigint) : undefined;
  }

  private involved(root: Node): boolean {
    return holds(root, (node) => this.marked.has(node.kind === 'name' ? this.output.targetOf(node) : node));
  }
}
