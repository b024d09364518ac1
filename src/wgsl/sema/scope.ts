import type { Declaration, Module, Name, Named, Node } from '../syntax/ast.ts';
import { eachChild } from '../syntax/tree.ts';
import { WORD_ATTRIBUTES } from '../syntax/words.ts';

/** Where a name stands. In a template list it may be a type or a value. */
export type NamePosition = 'value' | 'type' | 'callee' | 'template';

export interface NameUse {
  name: Name;
  position: NamePosition;
  /** Undefined where the module does not declare it. */
  target: Named | undefined;
}

export interface ModuleScope {
  targetOf: Map<Name, Named>;
  /** The names in each module-scope declaration, in source order. */
  usesIn: Map<Declaration, NameUse[]>;
  /** Every name that is declared or used anywhere. */
  spellings: Set<string>;
}

const scopes = new WeakMap<Module, ModuleScope>();

/** What each name in a module means, by WGSL's rules of scope. */
export function scopeOf(module: Module): ModuleScope {
  if (!scopes.has(module)) scopes.set(module, resolve(module));
  return scopes.get(module)!;
}

function resolve(module: Module): ModuleScope {
  const scope: ModuleScope = { targetOf: new Map(), usesIn: new Map(), spellings: new Set() };
  const frames = [new Map<string, Named>()];
  let uses: NameUse[] = [];

  const declare = (node: Named): void => {
    frames.at(-1)!.set(node.name, node);
    scope.spellings.add(node.name);
  };
  const framed = (work: () => void): void => {
    frames.push(new Map());
    work();
    frames.pop();
  };
  const positionIn = (parent: Node, child: Node, outer: NamePosition): NamePosition => {
    if (parent.kind === 'call' && child === parent.callee) return 'callee';
    if (parent.kind === 'name' || (parent.kind === 'variable' && parent.template.includes(child as Name))) {
      return 'template';
    }
    if (parent.kind === 'paren') return outer;
    return ('type' in parent && child === parent.type) || ('result' in parent && child === parent.result)
      ? 'type'
      : 'value';
  };
  const visit = (node: Node, position: NamePosition): void => {
    const children = (): void => eachChild(node, (child) => visit(child, positionIn(node, child, position)));
    if (node.kind === 'attribute' && WORD_ATTRIBUTES.has(node.name)) return;
    if (node.kind === 'name') {
      const target = frames.findLast((frame) => frame.has(node.name))?.get(node.name);
      if (target) scope.targetOf.set(node, target);
      scope.spellings.add(node.name);
      uses.push({ name: node, position, target });
    }
    if (node.kind === 'block' || node.kind === 'for' || node.kind === 'struct') framed(children);
    else if (node.kind === 'parameter') declare(node);
    else if (node.kind === 'fn') {
      framed(() => {
        node.generics.forEach(declare);
        eachChild(node, (child) => child !== node.body && visit(child, positionIn(node, child, position)));
        node.params.forEach(declare);
        visit(node.body, 'value');
      });
    } else children();
    // A local is in scope only after its own initializer.
    if (node.kind === 'variable' && frames.length > 1) declare(node);
  };

  for (const declaration of module.declarations) if (declaration.kind !== 'const_assert') declare(declaration);
  for (const declaration of module.declarations) {
    scope.usesIn.set(declaration, (uses = []));
    visit(declaration, 'value');
  }
  return scope;
}

/** The module-scope declarations that `roots` need, themselves included. */
export function reachable(module: Module, roots: Declaration[]): Set<Declaration> {
  const { usesIn } = scopeOf(module);
  const found = new Set(roots);
  for (const declaration of found) {
    for (const { target } of usesIn.get(declaration)!) {
      if (usesIn.has(target as Declaration)) found.add(target as Declaration);
    }
  }
  return found;
}

/** The uses of names that the module does not declare. */
export function freeUses(module: Module): NameUse[] {
  return [...scopeOf(module).usesIn.values()].flatMap((uses) => uses.filter((use) => !use.target));
}

/** Hands out names that nothing in the module can shadow or be shadowed by. */
export function nameSupply(module: Module): (wanted: string) => string {
  const taken = new Set(scopeOf(module).spellings);
  const tried = new Map<string, number>();
  return (wanted) => {
    let name = wanted;
    while (taken.has(name)) {
      tried.set(wanted, (tried.get(wanted) ?? 1) + 1);
      name = `${wanted}_${tried.get(wanted)}`;
    }
    taken.add(name);
    return name;
  };
}

/** `wanted`, repeated until no name in the module starts with it. */
export function freshPrefix(module: Module, wanted: string): string {
  const taken = [...scopeOf(module).spellings].some((name) => name.startsWith(wanted));
  return taken ? freshPrefix(module, wanted + wanted) : wanted;
}
