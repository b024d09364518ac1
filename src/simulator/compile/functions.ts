// Compiles functions and their calls. A function is compiled once for each choice of the variables that its pointers
// lead to, so that a pointer is only an offset at run time, and every access has one variable.
import { SHAPE_CHECK } from '../../wgsl/passes/marks.ts';
import { isHandle, leavesOf, scalarOf, typeText, type Type } from '../../wgsl/sema/types.ts';
import type { Call, Field, Fn, Node } from '../../wgsl/syntax/ast.ts';
import { attributeOf, holds, nodesIn } from '../../wgsl/syntax/tree.ts';
import { Expressions } from './expressions.ts';
import { Frame } from './frame.ts';
import { load, store } from './memory.ts';
import { holdsOperand } from './parts.ts';
import { Statements } from './statements.ts';
import type { Instance, Unit } from './unit.ts';
import { holdsArray, scalarsOf, startOfRegion, type Operand, type Value } from './values.ts';
import { narrowedTo } from './views.ts';

/** What a call hands over for a value at run time. */
const operandsOf = (value: Value): Operand[] =>
  value.kind === 'scalars' ? value.parts : [value.address, value.end].flatMap((one) => one ?? []);

/** What is compiled into an instance, of an argument. */
function keyOf(value: Value): string {
  if (value.kind === 'scalars') return '';
  return `${value.region.id} ${value.offset} ${operandsOf(value).length} ${holdsOperand(value)} ${typeText(value.type)}`;
}

/** The first scalar is returned, and the rest and the tags are left in variables that all functions share. */
function resultAt(at: number, traced: boolean): Operand {
  return { js: `result${at}`, tag: traced ? `resultTag${at}` : '0' };
}

function stepParameter(frame: Frame, param: Field, value: Value): void {
  frame.names.set(param, value);
  const written = frame.source.writtenAs(param);
  if (written && !isHandle(frame.semantics.type(param))) frame.step('parameter', param, () => written.name, value);
}

function instantiate(unit: Unit, fn: Fn, args: Value[], blamed: Call | null): Instance {
  const { source } = unit;
  const frame = new Frame(unit, !blamed && !!source.writtenAs(fn), blamed);
  const { code } = frame;
  const params: string[] = ['D'];
  const received = (): Operand => {
    const at = params.length;
    params.push(`p${at}`, ...(code.traced ? [`p${at + 1}`] : []));
    return { js: `p${at}`, tag: code.traced ? `p${at + 1}` : '0' };
  };
  args.forEach((arg, i) => {
    const own =
      arg.kind === 'scalars'
        ? { ...arg, parts: arg.parts.map(received) }
        : { ...arg, address: arg.address && received(), end: arg.end && received() };
    stepParameter(frame, fn.params[i]!, own);
  });
  if (blamed && holds(fn.body, (node) => node.kind === 'name' && node.name === SHAPE_CHECK))
    frame.shapeStray = code.compute('0');
  const type = source.semantics.type(fn);
  const result = holdsArray(type) ? unit.allocate(fn.name, type, false) : null;
  const give = (value: Value): void => {
    if (value.kind === 'place') store(frame, startOfRegion(result!), value, fn);
    const parts = value.kind === 'scalars' ? value.parts : [];
    unit.results = Math.max(unit.results, parts.length);
    parts.forEach(({ js, tag }, i) => {
      if (i > 0 || code.traced) code.assign(resultAt(i, code.traced), { js, tag: code.joined(tag, code.control) });
    });
    code.line(`return ${parts[0]?.js ?? 0};`);
  };
  new Statements(new Expressions(frame, callFunction), fn, give).block(fn.body);
  const name = `function${unit.nextId()}`;
  unit.functions.push(code.text(name, params));
  return { name, yields: code.yields, result };
}

function callFunction(expressions: Expressions, node: Call): Value | null {
  const { frame } = expressions;
  const { unit, source, semantics, code } = frame;
  const fn = source.targetOf.get(node.callee) as Fn;
  if (fn.params.length !== node.args.length) source.unsupported(node);
  const args = node.args.map((arg, i) => {
    const param = semantics.type(fn.params[i]!);
    return narrowedTo(expressions.value(arg, scalarOf(param)), param);
  });
  // A helper's accesses are placed at its call, so each call has an instance of its own.
  const blamed = source.isHelper(fn) ? (frame.blamed ?? node) : null;
  const key = [fn.name, blamed && unit.nextId(), ...args.map(keyOf)].join();
  if (!unit.instances.has(key)) unit.instances.set(key, null).set(key, instantiate(unit, fn, args, blamed));
  const { name, yields, result } = unit.instances.get(key) ?? source.unsupported(node);

  const written = !blamed && source.writtenAs(fn);
  if (written) frame.step('call', node, () => written.name);
  const operands = args.flatMap(operandsOf).flatMap(({ js, tag }) => (code.traced ? [js, tag] : js));
  const depth = unit.keepsPaths ? frame.markPath() : 0;
  code.yields ||= yields;
  const first = code.compute(`${yields ? 'yield* ' : ''}${name}(${['T', depth, ...operands].join(', ')})`);
  const type = semantics.type(fn);
  const parts = (result ? [] : leavesOf(type)).map((_, i) => {
    const left = resultAt(i, code.traced);
    return i > 0 || code.traced ? code.compute(left.js, [left]) : first;
  });
  const value = result ? load(frame, startOfRegion(result), node) : fn.result && scalarsOf(type, parts);
  if (written) frame.step('result', node, () => written.name, value);
  return value;
}

/** Expressions for the components of each built-in value. `size` is the workgroup's. */
function builtinValues([x, y, z]: number[]): Map<string, string[]> {
  const global = [`T.group.x * ${x} + T.x`, `T.group.y * ${y} + T.y`, `T.group.z * ${z} + T.z`];
  return new Map([
    ['local_invocation_id', ['T.x', 'T.y', 'T.z']],
    ['local_invocation_index', ['T.lane']],
    ['global_invocation_id', global],
    [
      'global_invocation_index',
      [`${global[0]} + M.counts[0] * ${x} * (${global[1]} + M.counts[1] * ${y} * (${global[2]}))`],
    ],
    ['workgroup_id', ['T.group.x', 'T.group.y', 'T.group.z']],
    ['workgroup_index', ['T.group.index']],
    ['num_workgroups', ['M.counts[0]', 'M.counts[1]', 'M.counts[2]']],
    ['subgroup_size', ['M.subgroupSize']],
    ['subgroup_invocation_id', ['T.lane % M.subgroupSize']],
    ['subgroup_id', ['T.lane / M.subgroupSize']],
    ['num_subgroups', [`ceil(${x! * y! * z!} / M.subgroupSize)`]],
  ]);
}

/** Compiles the entry point as `main`, with all that it calls, and tells whether it is a generator. */
export function compileEntry(unit: Unit, size: number[]): boolean {
  const { source } = unit;
  const { entry, semantics, module } = source;
  const frame = new Frame(unit, true, null);
  const { code } = frame;
  const values = builtinValues(size);
  const inputsOf = (field: Field, type: Type): string[] => {
    const word: Node | undefined = attributeOf(field, 'builtin')?.args[0];
    if (word?.kind === 'name') return values.get(word.name) ?? source.unsupported(field);
    const struct = nodesIn(module, 'struct').find((one) => semantics.type(one) === type) ?? source.unsupported(field);
    return struct.members.flatMap((member) => inputsOf(member, semantics.type(member)));
  };
  const statements = new Statements(new Expressions(frame, callFunction), entry, () => source.unsupported(entry));
  for (const variable of unit.privates)
    code.scoped(() => void statements.initialize(startOfRegion(unit.regionOf(variable)!), variable));
  for (const param of entry.params) {
    const type = semantics.type(param);
    const parts = inputsOf(param, type).map((js) => code.compute(`(${js}) >>> 0`));
    stepParameter(frame, param, scalarsOf(type, parts));
  }
  statements.block(entry.body);
  unit.functions.push(code.text('main', ['D'], true));
  return code.yields;
}
