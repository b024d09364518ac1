// `break` and `continue` in a loop that is no longer there. WGSL has no `goto`, but a `switch` with only a default is
// a block that `break` leaves: one around them all serves `break`, and one around each serves `continue`. Where
// a jump has to leave two such blocks, it sets a flag on its way. A `loop` would do too, but has to be guarded.
import type { Span } from '../../base/diagnostic.ts';
import { type Expression, type Node, type Statement } from '../syntax/ast.ts';
import { quote } from '../syntax/parser.ts';
import { blockNode, isLoop, mapChildren, walk } from '../syntax/tree.ts';
import type { ModuleWriter } from './output.ts';

/** The jumps in an iteration that belong to its loop. */
export function jumpsIn(iteration: Statement[]): { breaks: boolean; continues: boolean } {
  const has = (kind: 'break' | 'continue'): boolean => {
    let found = false;
    for (const statement of iteration) {
      walk(statement, (node) => {
        found ||= node.kind === kind;
        return !isLoop(node) && (kind === 'continue' || node.kind !== 'switch');
      });
    }
    return found;
  };
  return { breaks: has('break'), continues: has('continue') };
}

function leavable(body: Statement[], span: Span): Statement {
  const clauses = [{ kind: 'clause' as const, selectors: [], isDefault: true, body: blockNode(body, span), span }];
  const value: Expression = { kind: 'literal', text: '0', span };
  return { kind: 'switch', attributes: [], value, bodyAttributes: [], clauses, span };
}

/** An iteration with a `continue` in it, as statements whose only jump out is `break`. */
function withoutContinue(iteration: Statement[], output: ModuleWriter, span: Span): Statement {
  const flags = new Map<'stop' | 'skip', string>();
  const flag = (role: 'stop' | 'skip'): string => flags.get(role) ?? flags.set(role, output.fresh(role)).get(role)!;
  const code = (text: string, at = span): Statement => quote.statement(text, at);
  const visit = (node: Node, inSwitch: boolean): Node => {
    if (isLoop(node)) return node;
    if (node.kind === 'break' && !inSwitch) return code(`{ ${flag('stop')} = true; break; }`, node.span);
    if (node.kind === 'continue') return code(inSwitch ? `{ ${flag('skip')} = true; break; }` : 'break;', node.span);
    const inner = mapChildren(node, (child) => visit(child, inSwitch || node.kind === 'switch'));
    if (inner.kind !== 'switch' || inner === node) return inner;
    return blockNode([inner, code(`if ${flag('skip')} { break; }`)], node.span);
  };
  const body = leavable(
    iteration.map((statement) => visit(statement, false) as Statement),
    span,
  );
  if (flags.size === 0) return body;
  const declared = [...flags.values()].map((name) => code(`var ${name} = false;`));
  return blockNode([...declared, body, ...(flags.has('stop') ? [code(`if ${flag('stop')} { break; }`)] : [])], span);
}

/** The iterations of an unrolled loop, one after the other. */
export function joinIterations(iterations: Statement[][], output: ModuleWriter, span: Span): Statement[] {
  const jumps = iterations.map(jumpsIn);
  const all = iterations.flatMap((iteration, i) =>
    jumps[i]!.continues ? withoutContinue(iteration, output, span) : iteration,
  );
  return jumps.some(({ breaks }) => breaks) ? [leavable(all, span)] : all;
}
