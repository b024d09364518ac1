// `create_layout`. Its parts are told by their names alone, so a variable called `shape` or `offset` is no trouble.
import { counted } from '../../base/count.ts';
import { CLAMP_MODES, MAX_LAYOUT_RANK } from '../../base/layout.ts';
import { fail } from '../../base/outcome.ts';
import { didYouMean, listed } from '../../base/suggest.ts';
import { knownValue } from '../generics/constant.ts';
import type { CopyFrame } from '../generics/frame.ts';
import { concrete } from '../sema/types.ts';
import type { Call, Expression } from '../syntax/ast.ts';
import { axesUpTo, multiplyTerms, type LayoutTerm, type Terms } from './form.ts';
import type { Helper, LayoutValue } from './helper.ts';

const CLAMPS = CLAMP_MODES.map((mode) => `clamp_${mode}`);
const PARTS = ['shape', 'strides', 'offset', ...CLAMPS];

function fillOf(node: Expression, helper: Helper): Terms {
  const value = knownValue(node, helper.work.output)?.value;
  if (typeof value === 'bigint' || typeof value === 'number')
    return { fill: Number(value), whole_fill: Number(value) | 0 };
  const type = helper.work.output.semantics.type(node);
  if (type.kind !== 'scalar' || type.scalar === 'bool') fail('compile', '`clamp_constant` takes a number.', node.span);
  const name = helper.pass('fill', concrete(type.scalar), node);
  return { fill: `f32(${name})`, whole_fill: `i32(${name})` };
}

export function createLayout(call: Call, frame: CopyFrame, helper: Helper): LayoutValue {
  const lists = new Map<string, LayoutTerm[]>();
  const terms: Terms = { mode: 0, fill: 0, whole_fill: 0 };
  for (const part of call.args) {
    const name = part.kind === 'call' ? part.callee.name : part.kind === 'name' ? part.name : '';
    const args = part.kind === 'call' ? part.args.map((arg) => frame.copy(arg)) : [];
    const complain = (message: string): never => fail('compile', message, frame.at(part));
    if (!PARTS.includes(name)) complain(`The parts of a layout are ${listed(PARTS)}.${didYouMean(name, PARTS)}`);
    const role = CLAMPS.includes(name) ? 'clamp mode' : name;
    if (lists.has(role)) complain(`This layout has its ${role} already.`);
    const takes = name === 'offset' || name === 'clamp_constant' ? 1 : role === 'clamp mode' ? 0 : undefined;
    if (takes !== undefined && args.length !== takes)
      complain(`\`${name}\` takes ${takes ? 'one value' : 'no value'}.`);
    if (role === 'clamp mode') {
      Object.assign(terms, { mode: CLAMPS.indexOf(name) }, args[0] && fillOf(args[0], helper));
      lists.set(role, []);
    } else
      lists.set(
        role,
        args.map((arg, i) => helper.integer(name + i, arg)),
      );
  }

  const [shape = [], strides] = [lists.get('shape'), lists.get('strides')];
  const rank = shape.length;
  if (rank < 1 || rank > MAX_LAYOUT_RANK) {
    fail('compile', `A layout needs a \`shape(…)\` of 1 to ${MAX_LAYOUT_RANK} extents, and gets ${rank}.`, helper.span);
  }
  if (strides && strides.length !== rank) {
    fail(
      'compile',
      `This shape has rank ${rank}, but there ${strides.length === 1 ? 'is' : 'are'} ${counted(strides.length, 'stride')}.`,
      helper.span,
    );
  }
  terms.offset = lists.get('offset')?.[0] ?? 0;
  for (const axis of axesUpTo(rank)) {
    terms[`dim${axis}`] = shape[axis]!;
    terms[`stride${axis}`] = strides?.[axis] ?? shape.slice(axis + 1).reduce(multiplyTerms, 1);
    terms[`origin${axis}`] = 0;
  }
  return helper.result('make_layout', rank, terms);
}
