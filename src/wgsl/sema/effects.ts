// What running an entry point involves.
import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import type { Declaration, Expression, Fn, Module, Name, Named, Node } from '../syntax/ast.ts';
import { eachChild, isLoop, nodesIn, walk } from '../syntax/tree.ts';
import { variablesIn } from './resources.ts';
import { reachable, scopeOf } from './scope.ts';
import type { Semantics } from './semantics.ts';
import { roundUp, sizeOf } from './types.ts';

const MAX_CALL_DEPTH = 400;
/** Any other node, or a byte of a variable, is 1. On SwiftShader, memory is what makes both compiling and running slow. */
const INDEX_SIZE = 16;

/** The user's function that a node calls. */
export function calleeOf(node: Node, module: Module): Fn | undefined {
  const target = node.kind === 'call' ? scopeOf(module).targetOf.get(node.callee) : undefined;
  return target?.kind === 'fn' ? target : undefined;
}

export function calleesIn(root: Node, module: Module): Set<Fn> {
  return new Set(nodesIn(root, 'call').flatMap((call) => calleeOf(call, module) ?? []));
}

/** Gives the measure of the function that a node calls. */
type Called<T> = (node: Node) => T | undefined;

/** Measures callees before their callers, so that the stack grows with the depth of calls or of code, and not with both. */
export function measured<T>(module: Module, entry: Fn, none: T, measure: (fn: Fn, called: Called<T>) => T): T {
  const known = new Map<Fn | undefined, T>();
  const called: Called<T> = (node) => known.get(calleeOf(node, module));
  const visit = (fn: Fn, depth: number): void => {
    if (known.has(fn)) return;
    if (depth > MAX_CALL_DEPTH) fail('compile', `Calls nest more than ${MAX_CALL_DEPTH} deep here.`, fn.span);
    // Recursion is the compiler's to reject.
    known.set(fn, none);
    for (const callee of calleesIn(fn.body, module)) visit(callee, depth + 1);
    known.set(fn, measure(fn, called));
  };
  visit(entry, 0);
  return known.get(entry)!;
}

/**
 * The size of the entry point with every call written out, as shader compilers write them: its nodes, and the bytes
 * of its variables. It bounds both the time to compile and a thread's work outside loops.
 */
export function inlinedSizeOf(module: Module, entry: Fn, semantics: Semantics): number {
  const own = (node: Node): number => {
    if (node.kind === 'variable' && node.keyword === 'var') return sizeOf(semantics.type(node));
    return node.kind === 'index' ? INDEX_SIZE : 1;
  };
  const inlinedSize = measured(module, entry, 0, (fn, sizes) => {
    let sum = 0;
    walk(fn.body, (node) => void (sum += sizes(node) ?? own(node)));
    return sum;
  });
  const privates = variablesIn(reachable(module, [entry]), 'private');
  return privates.reduce((sum, variable) => sum + own(variable), inlinedSize);
}

/** How deep its loops nest, those of the functions that it calls included. */
export function loopDepthOf(module: Module, entry: Fn): number {
  return measured(module, entry, 0, (fn, depths) => {
    const depthOf = (node: Node): number => {
      let depth = depths(node) ?? 0;
      eachChild(node, (child) => (depth = Math.max(depth, depthOf(child))));
      return depth + Number(isLoop(node));
    };
    return depthOf(fn.body);
  });
}

/** Counted as WebGPU counts it against `maxComputeWorkgroupStorageSize`. */
export function workgroupBytesOf(used: Iterable<Declaration>, semantics: Semantics): number {
  return variablesIn(used, 'workgroup').reduce((sum, one) => sum + roundUp(sizeOf(semantics.type(one)), 16), 0);
}

/** The variable that a reference, or a pointer to one, starts from. */
export function rootOf(node: Expression): Name | undefined {
  if (node.kind === 'index' || node.kind === 'member') return rootOf(node.object);
  if (node.kind === 'paren') return rootOf(node.inner);
  if (node.kind === 'unary') return rootOf(node.operand);
  return node.kind === 'name' ? node : undefined;
}

export interface VariableAccesses {
  /** Every variable that the code does more with than store to it, or ask its length. */
  read: Set<Named | undefined>;
  /** The last statement that stores to each variable. */
  stores: Map<Named | undefined, Span>;
}

export function accessesOf(used: Iterable<Declaration>, module: Module): VariableAccesses {
  const { targetOf } = scopeOf(module);
  const unread = new Set<Name>();
  const accesses: VariableAccesses = { read: new Set(), stores: new Map() };
  const note = (place: Expression | null | undefined, by: Node, reads: boolean, stores: boolean): void => {
    const root = place && rootOf(place);
    if (root && !reads) unread.add(root);
    if (root && stores) accesses.stores.set(targetOf.get(root), by.span);
  };
  for (const declaration of used) {
    walk(declaration, (node) => {
      if (node.kind === 'assign') note(node.target, node, node.op !== '=', true);
      else if (node.kind === 'name' && !unread.has(node)) accesses.read.add(targetOf.get(node));
      else if (node.kind === 'call' && !targetOf.has(node.callee)) {
        const { name } = node.callee;
        note(node.args[0], node, name !== 'arrayLength' && name !== 'atomicStore', /^atomic(?!Load)/.test(name));
      }
    });
  }
  return accesses;
}
