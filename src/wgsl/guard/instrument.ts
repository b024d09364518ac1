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

/**
 * A workgroup confers through a barrier, which would also stand in for one that the author forgot, and so hide a race
 * that makes the plain build loop for ever. It therefore confers before the kernel's first statement, and then only
 * once in many rounds. Each function counts for itself, so the period shrinks as more of them could nest.
 */
const periodFor = (functions: number): number => Math.floor(Math.min(64, 4097 ** (1 / functions)));

/** Guards the loops in `exits`. A loop's site is its index in `loops`, and `p` is put before every new name. */
export function instrument(
  module: Module,
  entryPoint: string,
  p: string,
  loops: Loop[],
  exits: ReadonlyMap<Loop, Exit>,
): Module {
  const sites = new Map(loops.map((loop, site) => [loop, site]));
  const conferring = new Set<Node>();
  for (const one of module.declarations) {
    walk(one, (node) => void (exits.get(node as Loop) === 'together' && conferring.add(one)));
  }
  const firstTogether = loops.findIndex((loop) => exits.get(loop) === 'together');

  const guardLoop = (loop: Loop, site: number, exit: Exit, leave: string): Statement => {
    const statements = (...texts: string[]): Statement[] => texts.map((text) => quote.statement(text, loop.span));
    const report = `${p}report(${site}, ${p}own${site});`;
    const due = `${p}uniform % ${periodFor(conferring.size)}u == 0u`;
    const check =
      exit === 'alone'
        ? statements(`if ${p}round() { break; }`)
        : statements(`${p}round();`, `${p}uniform++;`, `if ${due} && ${p}confer() { ${report} ${leave} }`);
    const body = { ...loop.body, body: [...statements(`${p}own${site}++;`), ...check, ...loop.body.body] };
    const whole = [...statements(`var ${p}own${site} = 0;`), { ...loop, body }, ...statements(report)];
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
    const guarded = visit(fn.body, leave) as Block;
    const opening = [
      fn.name === entryPoint && firstTogether >= 0 && `if ${p}begin() { ${p}report(${firstTogether}, 1); return; }`,
      conferring.has(fn) && `var ${p}uniform = 0u;`,
    ];
    // A loop that only `return` left can now be left by `break`.
    const closing = [guarded !== fn.body && fn.result && fn.body.body.at(-1)?.kind !== 'return' && leave];
    const written = (texts: (string | false | null)[]): Statement[] =>
      texts.flatMap((text) => (text ? quote.statement(text, fn.span) : []));
    const body = { ...guarded, body: [...written(opening), ...guarded.body, ...written(closing)] };
    const alias: Declaration[] = fn.result ? [{ kind: 'alias', name: result, type: fn.result, span: fn.span }] : [];
    return [{ ...fn, body }, ...alias];
  };
  return {
    ...module,
    declarations: module.declarations.flatMap((one, i) => (one.kind === 'fn' ? guard(one, i) : one)),
  };
}
