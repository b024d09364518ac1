// `@static if` and `@unroll for`: the statements that are decided at lowering.
import { formatNumber } from '../../base/count.ts';
import { fail } from '../../base/outcome.ts';
import { rootOf } from '../sema/effects.ts';
import { concrete, scalarOf } from '../sema/types.ts';
import type { Assign, Attribute, Block, Expression, For, If, Node, Statement, Variable } from '../syntax/ast.ts';
import { attributeOf } from '../syntax/tree.ts';
import { constantOf, knownValue, literalOf, truthOf, type Constant } from './constant.ts';
import type { CopyFrame } from './frame.ts';
import { joinIterations, jumpsIn } from './jumps.ts';
import { endless, GENERIC_LIMITS } from './request.ts';

export function isExpanded(node: Node): node is If | For {
  const wanted = node.kind === 'if' ? 'static' : node.kind === 'for' ? 'unroll' : undefined;
  return wanted !== undefined && attributeOf(node as If | For, wanted)?.args.length === 0;
}

export function checkAttribute(node: Attribute, frame: CopyFrame): void {
  if (node.name !== 'static' && node.name !== 'unroll') return;
  const place = node.name === 'static' ? 'an `if`' : 'a `for`';
  fail('compile', `\`@${node.name}\` takes no arguments, and stands only before ${place}.`, frame.at(node));
}

export function checkAssignment(node: Assign, frame: CopyFrame): void {
  const root = node.target && rootOf(node.target);
  const target = root && frame.work.source.targetOf(root);
  if (!target || !(frame.counters.has(target) || frame.arguments.has(target))) return;
  const what = frame.counters.has(target)
    ? 'is a constant in each iteration of an unrolled loop'
    : 'is a generic parameter';
  fail('compile', `\`${target.name}\` ${what}, and cannot be assigned to.`, frame.at(node));
}

/** The jump that these statements are sure to end in. */
function endOf(statements: Statement[]): Statement['kind'] | undefined {
  const last = statements.at(-1);
  if (last?.kind === 'block') return endOf(last.body);
  return last?.kind === 'return' || last?.kind === 'continue' || (last?.kind === 'break' && !last.test)
    ? last.kind
    : undefined;
}

/** Braces stay only where they hide a declaration. */
function opened(block: Block): Statement[] {
  return block.attributes.length > 0 || block.body.some(({ kind }) => kind === 'variable') ? [block] : block.body;
}

function choose(node: If, frame: CopyFrame): Statement[] {
  const { output } = frame.work;
  if (truthOf('The condition of `@static if`', frame.copy(node.test), output)) return opened(frame.copy(node.then));
  const { otherwise } = node;
  if (otherwise?.kind !== 'if') return otherwise ? opened(frame.copy(otherwise)) : [];
  // An `else if` is static too, wherever it can be.
  const isStatic = isExpanded(otherwise as Node) || knownValue(frame.copy(otherwise.test), output)?.scalar === 'bool';
  return isStatic ? choose(otherwise, frame) : [frame.copy(otherwise)];
}

function counterOf(loop: For, frame: CopyFrame): { counter: Variable; step: Assign | null } {
  const { init, update } = loop;
  const example = 'as in `for (var i = 0; i < N; i++)`';
  if (init?.kind !== 'variable' || init.keyword !== 'var' || !(init.init ?? init.type)) {
    fail('compile', `An unrolled loop declares its own counter, ${example}.`, frame.at(init ?? loop));
  }
  const steps =
    update?.kind === 'assign' && update.target?.kind === 'name' && frame.work.source.targetOf(update.target) === init;
  if (update && !steps) fail('compile', `An unrolled loop steps its counter alone, ${example}.`, frame.at(update));
  return { counter: init, step: update as Assign | null };
}

function unroll(loop: For, frame: CopyFrame): Statement[] {
  const { output } = frame.work;
  const { counter, step } = counterOf(loop, frame);
  const at = frame.at(loop);
  const start = frame.rebuild(counter);
  const scalar = concrete(scalarOf(output.semantics.type(start)) ?? 'int');
  const loose = !start.type && scalarOf(output.semantics.type(start.init!)) === 'int';
  const valueOf = (what: string, node: Expression): Constant => {
    const { scalar: own, generated } = constantOf(`The ${what} of an unrolled loop`, node, output);
    const { value } = output.semantics.as(node, scalar);
    if (value !== undefined && concrete(own) === (own === 'int' ? 'i32' : scalar))
      return { value: value as never, scalar, generated };
    return fail('compile', `The ${what} of this loop does not fit its counter, which is of type ${scalar}.`, node.span);
  };
  const next = (now: Constant, { op, value, span }: Assign): Constant => {
    const right = value ? frame.copy(value) : literalOf({ value: 1n, scalar: 'int' }, span);
    if (op === '=') return valueOf('step', right);
    return valueOf('step', { kind: 'binary', op: op.slice(0, -1), left: literalOf(now, span), right, span });
  };

  const iterations: Statement[][] = [];
  const outer = frame.via;
  for (
    let now = valueOf('start', start.init ?? literalOf({ value: 0n, scalar: 'int' }, at));
    ;
    now = step ? next(now, step) : now
  ) {
    frame.counters.set(counter, loose ? { ...now, scalar: 'int' } : now);
    if (loop.test && !truthOf('The test of an unrolled loop', frame.copy(loop.test), output)) break;
    if (iterations.length === GENERIC_LIMITS.iterations) {
      const state = `\`${counter.name}\` is ${now.value} after ${formatNumber(GENERIC_LIMITS.iterations)} iterations`;
      endless(`Unrolling this loop may never end: ${state}.`, at);
    }
    const unrolled = { iteration: iterations.length, name: counter.name, value: Number(now.value) };
    frame.via = { what: `the iteration where \`${counter.name}\` is ${now.value}, unrolled`, at, unrolled };
    iterations.push(opened(frame.copy(loop.body)));
    frame.via = outer;
    const end = endOf(iterations.at(-1)!);
    if ((end === 'break' || end === 'return') && !jumpsIn(iterations.at(-1)!).continues) break;
  }
  return joinIterations(iterations, output, at);
}

export function expand(nodes: Statement[], frame: CopyFrame): Statement[] {
  const copies: Statement[] = [];
  for (const node of nodes) {
    if (!isExpanded(node)) {
      const copy = node.kind === 'variable' ? frame.variable(node) : frame.copy(node);
      if (copy) copies.push(copy);
      continue;
    }
    const expansion = node.kind === 'if' ? choose(node, frame) : unroll(node, frame);
    for (const statement of expansion) copies.push(statement);
    // What follows is never reached, and may be the very recursion that the jump is there to end.
    if (endOf(expansion) && nodes.at(-1)!.kind !== 'continuing') break;
  }
  return copies;
}
