// Puts a check at the top of each loop.
import type { LoopUniformity } from '../analysis/uniformity.ts';
import { calleeOf, calleesIn } from '../sema/effects.ts';
import { nameSupply } from '../sema/scope.ts';
import type { Block, Declaration, Fn, Loop, Module, Node, Statement } from '../syntax/ast.ts';
import { quote } from '../syntax/parser.ts';
import { blockNode, holds, isLoop, mapChildren, rewrite } from '../syntax/tree.ts';

/** Whether a node passes `test`, or holds or calls anything that does. */
function involves(module: Module, test: (node: Node) => boolean): (root: Node) => boolean {
  const known = new Map<Node, boolean>();
  const check = (root: Node): boolean => {
    // The false ends a recursion, which the compiler may have yet to reject.
    if (!known.has(root))
      known.set(root, false).set(root, holds(root, test) || [...calleesIn(root, module)].some(check));
    return known.get(root)!;
  };
  return check;
}

/** Gives each call of a function that loops a copy of its own, since one call may need another exit than the next. */
export function separateCalls(module: Module, entry: Fn): Module {
  const loops = involves(module, isLoop);
  const fresh = nameSupply(module);
  const wanted = new Map<string, Fn>();
  const copy = (fn: Fn): Fn =>
    rewrite(fn, (node, original) => {
      if (isLoop(node)) return { ...node };
      const callee = calleeOf(original, module);
      if (node.kind !== 'call' || !callee || !loops(callee)) return node;
      const name = fresh(callee.name);
      wanted.set(name, callee);
      return { ...node, callee: { ...node.callee, name } };
    });
  const declarations = module.declarations.map((one) => (one === entry ? copy(entry) : one));
  // The map grows as it is walked, so a long chain of calls takes no stack.
  for (const [name, fn] of wanted) declarations.push({ ...copy(fn), name });
  return { ...module, declarations };
}

/** Iterations between the checks of a loop that is left together. */
const STRETCH = 64;

/**
 * The same loop, with `check` before each stretch of iterations. The check may hold barriers, which are slow, and which
 * SwiftShader waits at even in a branch that is not taken. A bare `loop` cannot be cut up so: it may have no exit at
 * its top, and a new one could make what follows non-uniform.
 */
function inStretches(loop: Exclude<Loop, { kind: 'loop' }>, check: string, p: string): Statement {
  const { init, update } = loop.kind === 'for' ? loop : { init: null, update: null };
  const holes = new Map<string, Node | null>(Object.entries({ init, update, body: loop.body, test: loop.test }));
  const template = `{
    ${init ? 'init();' : ''}
    loop {
      ${check}
      var ${p}left = ${STRETCH + 1};
      loop {
        ${p}left--;
        if ${p}left == 0 { break; }
        ${loop.test ? 'if !(test) { break; }' : ''}
        body();
        ${update ? 'continuing { update(); }' : ''}
      }
      if ${p}left != 0 { break; }
    }
  }`;
  const filled = rewrite(quote.statement(template, loop.span), (node, original) => {
    const hole = original.kind === 'invoke' ? original.call.callee : original.kind === 'paren' ? original.inner : null;
    return (hole?.kind === 'name' && holes.get(hole.name)) || node;
  });
  return { ...(filled as Block), attributes: loop.attributes };
}

/** The ways to leave a loop together. Each adds paths to the code, and so can break its uniformity. */
export interface Exits {
  /** The loop takes its function with it, which ends the loops around it at once. */
  mayReturn: boolean;
  /** The loop is checked once in each stretch of iterations, which is faster than in every one. */
  stretches: boolean;
}

export interface Guarding {
  /** Put before every new name. */
  prefix: string;
  /** The loops to guard, each with its index as its site. One that is `required` to be uniform is left together. */
  loops: ReadonlyMap<Loop, LoopUniformity>;
  exits: Exits;
  /** A uniform condition on which a loop is left together, given the name of the loop's own count. */
  together: (iterations: string) => string;
}

export function instrument(module: Module, { prefix: p, loops, together, exits }: Guarding): Module {
  const sites = new Map([...loops.keys()].map((loop, site) => [loop, site]));

  const guardLoop = (
    loop: Loop,
    site: number,
    { required, onlyReturns }: LoopUniformity,
    returning: string,
  ): Statement => {
    // A `break` from a loop that has none would bring the dead code after it to life.
    const leave = onlyReturns || (required && exits.mayReturn) ? returning : 'break;';
    const statements = (...texts: string[]): Statement[] => texts.map((text) => quote.statement(text, loop.span));
    const own = `${p}own${site}`;
    const report = `${p}report(${site}, ${own});`;
    const [count, check] = [`${own}++;`, `if ${together(own)} { ${report} ${leave} }`];
    const topped = (...texts: string[]): Loop => ({
      ...loop,
      body: { ...loop.body, body: [...statements(...texts), ...loop.body.body] },
    });
    let guarded: Statement;
    if (!required) guarded = topped(count, `if ${p}round() { ${onlyReturns ? report : ''} ${leave} }`);
    else if (loop.kind === 'loop' || onlyReturns || !exits.stretches) guarded = topped(count, `${p}round();`, check);
    else guarded = inStretches(topped(count, `${p}round();`) as typeof loop, check, p);
    return blockNode(
      [...statements(`var ${own} = 0;`), guarded, ...(onlyReturns ? [] : statements(report))],
      loop.span,
    );
  };

  const guard = (fn: Fn, index: number): Declaration[] => {
    // An alias, since a local may hide the type's own name.
    const result = `${p}result${index}`;
    const leave = fn.result ? `return ${result}();` : 'return;';
    // A `break` would give the code after the loop a second set of values, which might not be uniform. But nothing
    // may return from inside `continuing`.
    const visit = (node: Node, how: string): Node => {
      const inner = mapChildren(node, (child) => visit(child, node.kind === 'continuing' ? 'break;' : how));
      const facts = loops.get(node as Loop);
      return facts ? guardLoop(inner as Loop, sites.get(node as Loop)!, facts, how) : inner;
    };
    const body = visit(fn.body, leave) as Block;
    if (body === fn.body || !fn.result) return [{ ...fn, body }];
    // naga wants a `return` even after a loop that only `return` leaves.
    const closing = body.body.at(-1)?.kind === 'return' ? [] : [quote.statement(leave, fn.span)];
    const alias: Declaration = { kind: 'alias', name: result, type: fn.result, span: fn.span };
    return [{ ...fn, body: { ...body, body: [...body.body, ...closing] } }, alias];
  };
  return {
    ...module,
    declarations: module.declarations.flatMap((one, i) => (one.kind === 'fn' ? guard(one, i) : one)),
  };
}
