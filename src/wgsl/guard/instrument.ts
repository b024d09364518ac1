// Puts a check at the top of each loop.
import { calleeOf } from '../meaning/effects.ts';
import { nameSupply } from '../meaning/scope.ts';
import type { Block, Declaration, Fn, Loop, Module, Node, Statement } from '../syntax/ast.ts';
import { quote } from '../syntax/parser.ts';
import { isLoop, mapChildren, rewrite, walk } from '../syntax/tree.ts';

/** How a loop is left: by each thread for itself, or by a whole workgroup at once. */
export type Exit = 'alone' | 'together';

/** Whether a node passes `test`, or holds or calls anything that does. */
export function involves(module: Module, test: (node: Node) => boolean): (root: Node) => boolean {
  const known = new Map<Node, boolean>();
  const check = (root: Node): boolean => {
    if (!known.has(root)) {
      let found = false;
      walk(root, (node) => {
        const callee = calleeOf(node, module);
        found ||= test(node) || (callee !== undefined && check(callee));
        return !found;
      });
      known.set(root, found);
    }
    return known.get(root)!;
  };
  return check;
}

/** Gives each call of a function that loops a copy of its own, since one call may need another exit than the next. */
export function separateCalls(module: Module, entry: Fn): Module {
  const loops = involves(module, isLoop);
  const fresh = nameSupply(module);
  const copies: Fn[] = [];
  const copy = (fn: Fn): Fn =>
    rewrite(fn, (node, original) => {
      if (isLoop(node)) return { ...node };
      const callee = calleeOf(original, module);
      if (node.kind !== 'call' || !callee || !loops(callee)) return node;
      const name = fresh(callee.name);
      copies.push({ ...copy(callee), name });
      return { ...node, callee: { ...node.callee, name } };
    });
  const declarations = module.declarations.map((one) => (one === entry ? copy(entry) : one));
  return { ...module, declarations: [...declarations, ...copies] };
}

export interface Guarding {
  /** Put before every new name. */
  prefix: string;
  /** A loop's site is its index here. */
  loops: Loop[];
  /** The loops to guard. */
  exits: ReadonlyMap<Loop, Exit>;
  /** A uniform condition on which a loop is left together, given the name of the loop's own count. */
  together: (rounds: string) => string;
}

export function instrument(module: Module, { prefix: p, loops, exits, together }: Guarding): Module {
  const sites = new Map(loops.map((loop, site) => [loop, site]));

  const guardLoop = (loop: Loop, site: number, exit: Exit, leave: string): Statement => {
    const statements = (...texts: string[]): Statement[] => texts.map((text) => quote.statement(text, loop.span));
    const own = `${p}own${site}`;
    const report = `${p}report(${site}, ${own});`;
    const check =
      exit === 'alone' ? [`if ${p}round() { break; }`] : [`${p}round();`, `if ${together(own)} { ${report} ${leave} }`];
    const body = { ...loop.body, body: [...statements(`${own}++;`, ...check), ...loop.body.body] };
    const whole = [...statements(`var ${own} = 0;`), { ...loop, body }, ...statements(report)];
    return { kind: 'block', attributes: [], body: whole, span: loop.span };
  };

  const guard = (fn: Fn, index: number): Declaration[] => {
    // An alias, since a local may hide the type's own name.
    const result = `${p}result${index}`;
    const leave = fn.result ? `return ${result}();` : 'return;';
    // A `break` would give the code after the loop a second set of values, which might not be uniform. But nothing
    // may return from inside `continuing`.
    const visit = (node: Node, how: string): Node => {
      const inner = mapChildren(node, (child) => visit(child, node.kind === 'continuing' ? 'break;' : how));
      const exit = exits.get(node as Loop);
      return exit ? guardLoop(inner as Loop, sites.get(node as Loop)!, exit, how) : inner;
    };
    const body = visit(fn.body, leave) as Block;
    if (body === fn.body || !fn.result) return [{ ...fn, body }];
    // A loop that only `return` left can now be left by `break`.
    const closing = body.body.at(-1)?.kind === 'return' ? [] : [quote.statement(leave, fn.span)];
    const alias: Declaration = { kind: 'alias', name: result, type: fn.result, span: fn.span };
    return [{ ...fn, body: { ...body, body: [...body.body, ...closing] } }, alias];
  };
  return {
    ...module,
    declarations: module.declarations.flatMap((one, i) => (one.kind === 'fn' ? guard(one, i) : one)),
  };
}
