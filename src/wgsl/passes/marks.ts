// Statements that mean something to the simulator alone: the user's `debug_print`, and a layout helper's shape check.
import { fail } from '../../base/outcome.ts';
import { calleeOf } from '../sema/effects.ts';
import { freeUses } from '../sema/scope.ts';
import { Semantics } from '../sema/semantics.ts';
import { elementOf, lengthOf, type Type } from '../sema/types.ts';
import type { Call, Expression, For, Module, Node, Statement } from '../syntax/ast.ts';
import { blockNode, holds, rewrite } from '../syntax/tree.ts';
import { DEBUG_PRINT } from '../syntax/words.ts';

/** Takes an axis, a coordinate, the extent, and 1 for a store. WGSL lets nobody declare such a name. */
export const SHAPE_CHECK = '__shape_check';

/** In one call of `debug_print`. */
const MAX_PRINTED = 64;

/** It refuses what cannot be printed. */
function scalarsIn(type: Type, arg: Expression): number {
  if (type.kind === 'unknown') return 0;
  if (type.kind === 'scalar') return 1;
  if (type.kind === 'struct') return type.members.reduce((sum, member) => sum + scalarsIn(member.type, arg), 0);
  const length = lengthOf(type);
  if (length !== null) return length * scalarsIn(elementOf(type), arg);
  const advice = { atomic: 'Use `atomicLoad`.', pointer: 'Use `*`.' }[type.kind as string] ?? 'Index it.';
  return fail('compile', `\`${DEBUG_PRINT}\` takes values, and cannot show this ${type.kind}. ${advice}`, arg.span);
}

function checkPrintable(args: Expression[], semantics: Semantics): void {
  let count = 0;
  for (const arg of args) {
    count += scalarsIn(semantics.type(arg), arg);
    if (count > MAX_PRINTED)
      fail('compile', `One \`${DEBUG_PRINT}\` takes at most ${MAX_PRINTED} numbers. Print them in a loop.`, arg.span);
  }
}

/** A header holds only simple statements, so one that has become a block needs the `loop` that WGSL defines `for` by. */
function withRoomInHeader(loop: For): Statement {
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
 * Standard WGSL. An argument of `debug_print` stays if it may have an effect. With `withMarks` they all do, so that the
 * buffers that they read are bound.
 */
export function withoutMarks(module: Module, withMarks: boolean): Module {
  const uses = freeUses(module).filter(
    ({ name: { name } }) => name === DEBUG_PRINT || (withMarks && name === SHAPE_CHECK),
  );
  if (uses.length === 0) return module;
  const marks = new Set<Node>(uses.flatMap(({ name, position }) => (position === 'callee' ? name : [])));
  const semantics = new Semantics(module);
  const acts = (node: Node): boolean =>
    node.kind === 'call' && (!!calleeOf(node, module) || /^(atomic|workgroupUniformLoad)/.test(node.callee.name));
  // The compiler has something to say of an argument without a type.
  const stays = (arg: Expression): boolean => withMarks || holds(arg, acts) || semantics.type(arg).kind === 'unknown';
  const kept = ({ callee, args }: Call): Expression[] => {
    if (callee.name !== DEBUG_PRINT) return [];
    checkPrintable(args, semantics);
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
