// The statements that only the simulator runs: the user's `debug_print`, and a layout helper's shape check.
import { SHAPE_CHECK } from '../../wgsl/passes/marks.ts';
import type { Call } from '../../wgsl/syntax/ast.ts';
import { print } from '../../wgsl/syntax/printer.ts';
import { DEBUG_PRINT } from '../../wgsl/syntax/words.ts';
import type { Expressions } from './expressions.ts';
import { shownAs } from './frame.ts';

function compilePrint(expressions: Expressions, call: Call): void {
  const { source, unit, code } = expressions.frame;
  const values = call.args.map((arg) => expressions.value(arg));
  const { args: written } = source.writtenAs(call) ?? call;
  const args = values.map(({ type }, i) => ({ text: print(written[i]!).text, type }));
  const id = unit.tables.prints.push({ span: source.spanOf(call), args }) - 1;
  code.line(`M.print(${id}, T, [${values.map(shownAs).join(', ')}]);`);
}

/** A coordinate outside the shape makes the helper's access a stray one, though its address may be in the buffer. */
function compileShapeCheck(expressions: Expressions, call: Call): void {
  const { frame } = expressions;
  const [axis, coordinate, extent] = call.args;
  const at = expressions.scalar(coordinate!).js;
  const length = `max(${expressions.scalar(extent!).js}, 0)`;
  const indexing = { site: frame.siteOf(call), axis: frame.semantics.integer(axis)!, type: null };
  const id = frame.unit.tables.indexings.push(indexing) - 1;
  const { js } = frame.shapeStray!;
  frame.code.line(`if (${js} === 0 && ${at} >>> 0 >= ${length}) ${js} = M.stray(${id}, ${at}, ${length}, null);`);
}

/** False for any other call. */
export function compileMark(expressions: Expressions, call: Call): boolean {
  const name = expressions.frame.source.targetOf.has(call.callee) ? '' : call.callee.name;
  if (name === DEBUG_PRINT) compilePrint(expressions, call);
  else if (name === SHAPE_CHECK) compileShapeCheck(expressions, call);
  else return false;
  return true;
}
