// Puts a check at the top of each loop.
import { calleeOf } from '../meaning/effects.ts';
import { nameSupply } from '../meaning/scope.ts';
import type { Fn, Loop, Module, Node, Statement } from '../syntax/ast.ts';
import { quote } from '../syntax/parser.ts';
import { print } from '../syntax/printer.ts';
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

/** Guards the loops in `exits`. A loop's site is its index in `loops`. */
export function instrument(module: Module, p: string, loops: Loop[], exits: ReadonlyMap<Loop, Exit>): Module {
  const sites = new Map(loops.map((loop, site) => [loop, site]));
  const guard = (fn: Fn): Fn => {
    const leave = `return ${fn.result ? `${print(fn.result).text}()` : ''};`;
    const visit = (node: Node, mayReturn: boolean): Node => {
      const inner = mapChildren(node, (child) => visit(child, mayReturn && node.kind !== 'continuing'));
      const exit = exits.get(node as Loop);
      if (!exit || !isLoop(inner)) return inner;
      const site = sites.get(node as Loop)!;
      const statement = (text: string): Statement => quote.statement(text, node.span);
      const report = `${p}report(${site}, ${p}own${site});`;
      // A `break` would give the code after the loop a second set of values, which might not be uniform.
      const stop = exit === 'together' && mayReturn ? `${report} ${leave}` : 'break;';
      const body = [statement(`${p}own${site}++;`), statement(`if ${p}${exit}() { ${stop} }`), ...inner.body.body];
      const guarded = { ...inner, body: { ...inner.body, body } };
      const whole = [statement(`var ${p}own${site} = 0;`), guarded, statement(report)];
      return { kind: 'block', attributes: [], body: whole, span: node.span };
    };
    const guarded = visit(fn, true) as Fn;
    if (guarded === fn || !fn.result || fn.body.body.at(-1)?.kind === 'return') return guarded;
    // A loop that only `return` left can now be left by `break`. The wrapping block keeps locals from hiding the type.
    const body = [{ ...guarded.body, attributes: [] }, quote.statement(leave, fn.span)];
    return { ...guarded, body: { ...guarded.body, body } };
  };
  return { ...module, declarations: module.declarations.map((one) => (one.kind === 'fn' ? guard(one) : one)) };
}
