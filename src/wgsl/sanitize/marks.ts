// Statements that mean something to the sanitizers alone: the user's `debug_print`, and a layout helper's shape check.
import { fail } from '../../base/outcome.ts';
import { calleeOf } from '../sema/effects.ts';
import { freeUses } from '../sema/scope.ts';
import { Semantics } from '../sema/semantics.ts';
import type { Call, Expression, For, Module, Node, Statement } from '../syntax/ast.ts';
import { blockNode, holds, rewrite } from '../syntax/tree.ts';
import { DEBUG_PRINT } from '../syntax/words.ts';
import { leavesOf } from './printed.ts';

/** Takes an axis, a coordinate, the extent, and 1 for a store. WGSL lets nobody declare such a name. */
export const SHAPE_CHECK = '__shape_check';

/** A header holds only simple statements, so one that has become a block needs the `loop` that WGSL defines `for` by. */
export function withRoomInHeader(loop: For): Statement {
  const { attributes, init, test, update, body, span } = loop;
  if (init?.kind !== 'block' && update?.kind !== 'block') return loop;
  const leave = blockNode([{ kind: 'break', test: null, span }], span);
  const round: Statement[] = [body];
  if (test) round.unshift({ kind: 'if', attributes: [], test, then: blockNode([], span), otherwise: leave, span });
  if (update) round.push({ kind: 'continuing', body: blockNode([update], span), span });
  const rounds: Statement = { kind: 'loop', attributes: [], body: blockNode(round, span), span };
  return { ...blockNode(init ? [init, rounds] : [rounds], span), attributes };
}

/**
 * Standard WGSL. An argument of `debug_print` stays if it may have an effect. With `audit` they all do, so that the
 * buffers that they read are bound.
 */
export function withoutMarks(module: Module, instrumented: boolean): Module {
  const uses = freeUses(module).filter(
    ({ name: { name } }) => name === DEBUG_PRINT || (instrumented && name === SHAPE_CHECK),
  );
  if (uses.length === 0) return module;
  const marks = new Set<Node>(uses.flatMap(({ name, position }) => (position === 'callee' ? name : [])));
  const semantics = new Semantics(module);
  const acts = (node: Node): boolean =>
    node.kind === 'call' && (!!calleeOf(node, module) || /^(atomic|workgroupUniformLoad)/.test(node.callee.name));
  // The compiler has something to say of an argument without a type.
  const stays = (arg: Expression): boolean =>
    instrumented || holds(arg, acts) || semantics.type(arg).kind === 'unknown';
  const kept = ({ callee, args }: Call): Expression[] => {
    if (callee.name !== DEBUG_PRINT) return [];
    leavesOf(args, semantics);
    return args.filter(stays);
  };
  const standing = new Set<Node>();
  const emptied = new Set<Node>();
  const plain = rewrite(module, (node, original) => {
    if (node.kind === 'for') {
      const [init, update] = [node.init, node.update].map((part) => (part && emptied.has(part) ? null : part));
      return withRoomInHeader({ ...node, init: init!, update: update! });
    }
    if (node.kind === 'block') return { ...node, body: node.body.filter((one) => !emptied.has(one)) };
    if (original.kind !== 'invoke' || !marks.has(original.call.callee)) return node;
    standing.add(original.call.callee);
    const body = kept(original.call).map((value): Statement => {
      return { kind: 'assign', target: null, op: '=', value, span: value.span };
    });
    const left = body.length === 1 ? body[0]! : blockNode(body, node.span);
    if (body.length === 0) emptied.add(left);
    return left;
  });
  const used = [...marks].find((mark) => !standing.has(mark));
  if (used) fail('compile', `\`${DEBUG_PRINT}\` gives no value. Call it as a statement of its own.`, used.span);
  return plain;
}
