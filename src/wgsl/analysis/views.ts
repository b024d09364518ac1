// Which memory an expression names. WGSL calls a reference or a pointer a memory view, and its origin the root identifier.
import { isWritable, spaceOf } from '../sema/resources.ts';
import { scopeOf } from '../sema/scope.ts';
import type { Expression, Field, Module, Name, Named, Variable } from '../syntax/ast.ts';
import { nodesIn } from '../syntax/tree.ts';

export interface View {
  /** A `var`, or a parameter that is a pointer. */
  root: Variable | Field;
  space: string;
  writable: boolean;
  /** A pointer, which is not loaded where a value is needed, as a reference is. */
  pointer: boolean;
  /** It names a member or an element of its root. */
  partial: boolean;
  /** What last stood between it and its root: a `let`, or a call of `bufferView` or its like. */
  through?: 'let' | 'call';
}

/** The built-ins that give a pointer into their first argument. */
const BUFFER_VIEWS = /^buffer(Array)?View$/;

const wordOf = (node: Expression | undefined): string | undefined => (node?.kind === 'name' ? node.name : undefined);

export class Views {
  private readonly declared = new Map<Named | undefined, View | undefined>();
  private readonly targetOf: ReadonlyMap<Name, Named>;

  constructor(module: Module) {
    this.targetOf = scopeOf(module).targetOf;
    for (const one of module.declarations) if (one.kind === 'variable') this.declare(one, spaceOf(one));
    for (const fn of module.declarations) {
      if (fn.kind !== 'fn') continue;
      for (const param of fn.params) this.declareParameter(param);
      // In source order, so that a long chain of pointers takes no stack.
      for (const local of nodesIn(fn.body, 'variable')) this.declare(local, 'function');
    }
  }

  /** Undefined for a plain value. */
  of(node: Expression | Named): View | undefined {
    switch (node.kind) {
      case 'name':
        return this.declared.get(this.targetOf.get(node));
      case 'paren':
        return this.of(node.inner);
      case 'unary':
        return node.op === '&' || node.op === '*' ? this.from(node.operand, { pointer: node.op === '&' }) : undefined;
      case 'member':
      case 'index':
        return this.from(node.object, { pointer: false, partial: true });
      case 'call':
        if (!BUFFER_VIEWS.test(node.callee.name) || this.targetOf.has(node.callee) || !node.args[0]) return undefined;
        return this.from(node.args[0], { through: 'call' });
      case 'variable':
      case 'field':
        return this.declared.get(node);
      default:
        return undefined;
    }
  }

  /** A type as it is written behind any aliases. */
  unaliased(type: Name): Name {
    const seen = new Set<Name>();
    for (let alias = this.targetOf.get(type); alias?.kind === 'alias' && !seen.has(type);) {
      seen.add(type);
      type = alias.type;
      alias = this.targetOf.get(type);
    }
    return type;
  }

  private from(inner: Expression, change: Partial<View>): View | undefined {
    const view = this.of(inner);
    return view && { ...view, ...change };
  }

  private declare(root: Variable, space: string): void {
    if (root.keyword === 'var') {
      const writable = /^(function|private|workgroup)$/.test(space) || isWritable(root);
      this.declared.set(root, { root, space, writable, pointer: false, partial: false });
    } else if (root.keyword === 'let' && root.init) {
      const view = this.of(root.init);
      if (view?.pointer) this.declared.set(root, { ...view, through: 'let' });
    }
  }

  private declareParameter(root: Field): void {
    const type = this.unaliased(root.type);
    if (type.name !== 'ptr' || this.targetOf.has(type)) return;
    const space = wordOf(type.template[0]) ?? 'function';
    const writable = /^(function|private|workgroup)$/.test(space) || wordOf(type.template[2]) === 'read_write';
    this.declared.set(root, { root, space, writable, pointer: true, partial: false });
  }
}

const cache = new WeakMap<Module, Views>();

export function viewsOf(module: Module): Views {
  if (!cache.has(module)) cache.set(module, new Views(module));
  return cache.get(module)!;
}
