// The probes of `debug_print` and of a shape check.
import type { Call, Statement, Variable } from '../syntax/ast.ts';
import { quote } from '../syntax/parser.ts';
import { print } from '../syntax/printer.ts';
import { blockNode } from '../syntax/tree.ts';
import { DEBUG_PRINT } from '../syntax/words.ts';
import type { Copier } from './copier.ts';
import { SHAPE_CHECK } from './marks.ts';
import { bitsOf, leavesOf } from './printed.ts';

function probed(copier: Copier, name: string, probe: number, args: string[], { span }: Call): Statement {
  const call = copier.probe(name, [probe, ...args.map((arg) => quote.expression(arg, span))], span);
  return { kind: 'invoke', call, span };
}

/** All the arguments are worked out first, since one of them may print too. */
function probePrint(call: Call, copier: Copier): Statement[] {
  const { session } = copier;
  const { prefix: p } = session;
  const { span } = call;
  const written = session.writtenAs(call);
  const parts = leavesOf(call.args, session.semantics);
  const values = parts.map(({ form, leaves }, i) => {
    const { text } = print((written.kind === 'call' ? written : call).args[i]!);
    return { text, form, scalars: leaves.map(({ scalar }) => scalar) };
  });
  const lets = call.args.map((arg, i) => {
    return { ...(quote.statement(`let ${p}shown${i} = 0;`, span) as Variable), init: copier.copy(arg) };
  });
  const words = parts.flatMap(({ leaves }, i) => leaves.map((one) => bitsOf(`${p}shown${i}${one.path}`, one.scalar)));
  if (words.length === 0) words.push('0u');
  const probe = session.add({ kind: 'print', span, values, words: words.length });
  const count = quote.statement(`${p}prints++;`, span);
  return [...lets, count, ...words.map((word) => probed(copier, 'print', probe, [word], call))];
}

/** Its arguments are a helper's own, and have no effects. */
function probeShape(call: Call, copier: Copier): Statement[] {
  const { session } = copier;
  const [axis, , constant, stores] = call.args.map((arg) => session.semantics.integer(arg));
  const [, at, dim] = call.args.map((arg) => print(arg).text);
  const outside = `u32(${at}) >= u32(max(${dim}, 0))`;
  const length = constant ?? { probe: session.add({ kind: 'word' }) };
  const probe = session.add({
    kind: 'coordinate',
    site: copier.siteOf(call),
    axis: axis!,
    length,
    stores: stores === 1,
  });
  return [
    ...(typeof length === 'number' ? [] : [probed(copier, 'fault', length.probe, [`u32(${dim})`, outside], call)]),
    probed(copier, 'fault', probe, [`u32(${at})`, outside], call),
  ];
}

/** Undefined for any other call. */
export function probeMark(call: Call, copier: Copier): Statement | undefined {
  const name = copier.session.targetOf.has(call.callee) ? '' : call.callee.name;
  const probe = name === DEBUG_PRINT ? probePrint : name === SHAPE_CHECK ? probeShape : undefined;
  return probe && blockNode(probe(call, copier), call.span);
}
