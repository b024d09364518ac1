// Statements, and where each jump may stand.
import { commonScalar, concrete, isInteger, scalarType } from '../sema/types.ts';
import type { Block, ConstAssert, Fn, Loop, Node, Statement } from '../syntax/ast.ts';
import { isLoop, nodesIn, walk } from '../syntax/tree.ts';
import { checkAssignment } from './assignments.ts';
import { checkAttributes } from './attributes.ts';
import { behaviourOf } from './behaviour.ts';
import { callOf } from './calls.ts';
import { CONSTANT, quoted, reject, type Context } from './context.ts';
import { checkCondition, valueOf } from './expressions.ts';
import { checkFits, checkStage, isUnknown } from './operands.ts';
import { checkVariable } from './variables.ts';

type Switch = Extract<Statement, { kind: 'switch' }>;
/** The loops, switches and `continuing` blocks round a statement, outermost first. */
type Enclosing = Statement[];

export function checkAssertion(context: Context, node: ConstAssert): void {
  checkStage(checkCondition(context, node.test), CONSTANT, 'The condition of a `const_assert`', node.test);
  if (context.semantics.of(node.test).value === false) reject(`The assertion ${quoted(node.test)} is false.`, node);
}

function checkSwitch(context: Context, node: Switch): void {
  const nodes = [node.value, ...node.clauses.flatMap(({ selectors }) => selectors)];
  const operands = nodes.map((one) => valueOf(context, one));
  const common = commonScalar(operands.map(({ type }) => type));
  const type = scalarType(isInteger(common) ? concrete(common!) : 'i32');
  const seen = new Set<number | undefined>();
  nodes.forEach((one, i) => {
    if (!operands.some(isUnknown))
      checkFits(context, one, operands[i]!, type, i > 0 ? 'A `case`' : 'The value of a `switch`');
    if (i === 0) return;
    checkStage(operands[i]!, CONSTANT, 'A `case`', one);
    const value = context.semantics.integer(one);
    if (value !== undefined && seen.has(value)) reject(`This \`switch\` already has a case for ${value}.`, one);
    seen.add(value);
  });
  const defaults = node.clauses.filter(({ isDefault }) => isDefault);
  if (defaults.length !== 1) reject('A `switch` needs exactly one `default`.', defaults[1] ?? node.value);
  checkAttributes(context, node.bodyAttributes, 'statement');
}

/** A `continue` may not skip a declaration that the `continuing` block uses. */
function checkSkipped(context: Context, { body }: Block): void {
  const last = body.at(-1);
  const continues = (node: Node): boolean => {
    let found = false;
    walk(node, (inner) => ((found ||= inner.kind === 'continue'), !isLoop(inner)));
    return found;
  };
  const first = last?.kind === 'continuing' ? body.findIndex(continues) : -1;
  if (first < 0) return;
  const skipped = new Set<Node | undefined>(body.slice(first));
  const use = nodesIn(last!, 'name').find((name) => skipped.has(context.targetOf.get(name)));
  if (use) reject(`\`${use.name}\` cannot be used here, since a \`continue\` skips its declaration.`, use);
}

function checkLoop(context: Context, node: Loop, enclosing: Enclosing): void {
  if (node.kind === 'for' && node.init) checkStatement(context, node.init, enclosing);
  if (node.kind !== 'loop' && node.test) checkCondition(context, node.test);
  if (node.kind === 'for' && node.update) {
    if (node.update.kind === 'variable') reject('The last part of a `for` cannot be a declaration.', node.update);
    checkStatement(context, node.update, enclosing);
  }
  checkStatement(context, node.body, [...enclosing, node]);
  checkSkipped(context, node.body);
  if (behaviourOf(node).size === 0) reject('This loop never ends: it has no condition, `break` or `return`.', node);
}

function checkJump(
  context: Context,
  node: Extract<Statement, { kind: 'break' | 'continue' }>,
  enclosing: Enclosing,
): void {
  if (node.kind === 'break' && node.test) {
    const block = enclosing.at(-1);
    if (block?.kind !== 'continuing' || block.body.body.at(-1) !== node)
      reject('`break if` must be the last statement of a `continuing` block. Write `if (…) { break; }`.', node);
    return void checkCondition(context, node.test);
  }
  const left = enclosing.findLast(({ kind }) => node.kind === 'break' || kind !== 'switch');
  if (!left) reject(`\`${node.kind}\` must be in a loop${node.kind === 'break' ? ' or a `switch`' : ''}.`, node);
  if (left.kind === 'continuing')
    reject(`\`${node.kind}\` cannot leave a \`continuing\` block. Use \`break if\`.`, node);
}

export function checkStatement(context: Context, node: Statement, enclosing: Enclosing): void {
  if ('attributes' in node && node.kind !== 'variable') checkAttributes(context, node.attributes, 'statement');
  switch (node.kind) {
    case 'block':
      return node.body.forEach((one) => checkStatement(context, one, enclosing));
    case 'variable':
      return checkVariable(context, node);
    case 'assign':
      return checkAssignment(context, node);
    case 'const_assert':
      return checkAssertion(context, node);
    case 'invoke':
      callOf(context, node.call, true);
      return;
    case 'if':
      checkCondition(context, node.test);
      checkStatement(context, node.then, enclosing);
      if (node.otherwise) checkStatement(context, node.otherwise, enclosing);
      return;
    case 'switch':
      checkSwitch(context, node);
      return node.clauses.forEach(({ body }) => checkStatement(context, body, [...enclosing, node]));
    case 'for':
    case 'while':
    case 'loop':
      return checkLoop(context, node, enclosing);
    case 'continuing': {
      const loop = enclosing.at(-1);
      if (loop?.kind !== 'loop' || loop.body.body.at(-1) !== node)
        reject('`continuing` must be the last statement of a `loop`.', node);
      return checkStatement(context, node.body, [...enclosing, node]);
    }
    case 'break':
    case 'continue':
      return checkJump(context, node, enclosing);
    case 'discard':
      if (context.isUsed) reject('`discard` is only for fragment shaders. Use `return`.', node);
      return;
    case 'return': {
      const { name, result } = context.within as Fn;
      if (enclosing.some(({ kind }) => kind === 'continuing'))
        reject('`return` cannot leave a `continuing` block.', node);
      if (result && !node.value) reject(`\`${name}\` must return a value of type ${quoted(result)}.`, node);
      if (!node.value) return;
      const value = valueOf(context, node.value);
      if (!result) reject(`\`${name}\` has no return type, so its \`return\` takes no value.`, node);
      return checkFits(context, node.value, value, context.semantics.type(result), `The result of \`${name}\``);
    }
  }
}
