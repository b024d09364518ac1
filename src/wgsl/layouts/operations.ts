// The functions that take a layout. Their arguments are copied in the order in which they are written.
import { counted } from '../../base/count.ts';
import { fail } from '../../base/outcome.ts';
import { integerOf, knownValue, literalOf } from '../generics/constant.ts';
import type { CopyFrame } from '../generics/frame.ts';
import type { Call, Expression } from '../syntax/ast.ts';
import { LayoutAccess } from './access.ts';
import { createLayout } from './create.ts';
import { addTerms, axesUpTo, AXIS_FIELDS, type Terms } from './form.ts';
import type { Helper, LayoutValue } from './helper.ts';
import { placeOf } from './place.ts';

interface Opened {
  rank: number;
  terms: Terms;
  /** The arguments after the layout. */
  rest: Expression[];
}

/** Takes the layout at `position`, and checks that one `noun` for each axis follows, and then a value if `stores`. */
function open(call: Call, frame: CopyFrame, helper: Helper, position: number, noun: string, stores = false): Opened {
  const given = call.args[position] ?? fail('compile', `\`${call.callee.name}\` takes a layout.`, helper.span);
  const layout = frame.layouts.need(given);
  const { rank } = layout.form;
  const rest = call.args.slice(position + 1).map((arg) => frame.copy(arg));
  if (rest.length !== rank + Number(stores)) {
    const takes = `it takes ${counted(rank, noun)}${stores ? ' and then the value' : ''}`;
    fail(
      'compile',
      `This layout has rank ${rank}, so ${takes}, but gets ${counted(rest.length, 'argument')}.`,
      helper.span,
    );
  }
  return { rank, terms: helper.layout(layout), rest };
}

function slice(call: Call, frame: CopyFrame, helper: Helper): LayoutValue {
  const { rank, terms, rest } = open(call, frame, helper, 0, 'offset');
  rest.forEach(
    (by, axis) => (terms[`origin${axis}`] = addTerms(terms[`origin${axis}`]!, helper.integer(`by${axis}`, by))),
  );
  return helper.result('sliced', rank, terms);
}

function permute(call: Call, frame: CopyFrame, helper: Helper): LayoutValue {
  const { rank, terms, rest } = open(call, frame, helper, 0, 'axis number');
  const order = rest.map((axis) => integerOf('An axis of `layout_permute`', axis, frame.work.output));
  if (axesUpTo(rank).some((axis) => !order.includes(axis))) {
    fail('compile', `List each axis from 0 to ${rank - 1} once. These are ${order.join(', ')}.`, helper.span);
  }
  const moved = AXIS_FIELDS.flatMap((field) => order.map((from, to) => [field + to, terms[field + from]!] as const));
  return helper.result('permuted', rank, { ...terms, ...Object.fromEntries(moved) });
}

function access(call: Call, frame: CopyFrame, helper: Helper, stores: boolean): Expression {
  if (call.args.length < 2) fail('compile', `\`${call.callee.name}\` takes an array, then a layout.`, helper.span);
  const place = placeOf(frame.copy(call.args[0]!), helper);
  const { rank, terms, rest } = open(call, frame, helper, 1, 'coordinate', stores);
  const made = new LayoutAccess(helper, place, terms, rest.slice(0, rank));
  return stores ? made.store(rest[rank]!) : made.load();
}

function inquire(call: Call, frame: CopyFrame, helper: Helper, field: string): Expression {
  const { span } = helper;
  if (call.args.length !== 2) fail('compile', `\`${call.callee.name}\` takes a layout and an axis.`, span);
  const layout = frame.layouts.need(call.args[0]!);
  const { rank, known } = layout.form;
  const chosen = frame.copy(call.args[1]!);
  const axis = knownValue(chosen, frame.work.output)?.value;
  if (typeof axis !== 'bigint' && rank > 0) {
    const terms = helper.layout(layout);
    const all = axesUpTo(rank).map((each) => terms[field + each]);
    const body = `return array<i32, ${rank}>(${all.join()})[${helper.passInteger('axis', chosen)}];`;
    return helper.call(`${field}_along`, 'i32', body);
  }
  if (!axesUpTo(rank).includes(Number(axis)))
    fail('compile', `This layout has rank ${rank}, and so no such axis.`, span);
  const value = known[field + axis];
  if (value !== undefined) return literalOf({ value: BigInt(value), scalar: 'i32', generated: true }, span);
  return { kind: 'member', object: layout.node!, member: field + axis, span };
}

export type Operations<Result> = ReadonlyMap<string, (call: Call, frame: CopyFrame, helper: Helper) => Result>;

export const MAKERS: Operations<LayoutValue> = new Map([
  ['create_layout', createLayout],
  ['layout_slice', slice],
  ['layout_permute', permute],
]);

export const USERS: Operations<Expression> = new Map([
  ['layout_load', (...use) => access(...use, false)],
  ['layout_store', (...use) => access(...use, true)],
  ['layout_dim', (...use) => inquire(...use, 'dim')],
  ['layout_stride', (...use) => inquire(...use, 'stride')],
]);
