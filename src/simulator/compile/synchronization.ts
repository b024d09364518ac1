// The built-in functions through which threads meet: barriers, atomics and subgroup operations.
import { sameSpan } from '../../base/diagnostic.ts';
import { leavesOf, scalarOf, type Type } from '../../wgsl/sema/types.ts';
import type { Call } from '../../wgsl/syntax/ast.ts';
import { SIGNAL, type Barrier } from '../program.ts';
import { isCollective } from '../subgroups.ts';
import type { Frame } from './frame.ts';
import { Access, load, narrowed } from './memory.ts';
import { scalarsOf, type Operand, type Place, type Scalars, type Value } from './values.ts';
import { viewLengthOf } from './views.ts';

/** The memory that each orders. */
const BARRIERS = new Map<string, Barrier['space']>([
  ['workgroupBarrier', 'workgroup'],
  ['storageBarrier', 'storage'],
  ['textureBarrier', 'texture'],
]);

/** The new value, from the old one and the argument. */
const UPDATES = new Map<string, (old: string, value: string) => string>([
  ['atomicAdd', (old, value) => `${old} + ${value}`],
  ['atomicSub', (old, value) => `${old} - ${value}`],
  ['atomicMax', (old, value) => `max(${old}, ${value})`],
  ['atomicMin', (old, value) => `min(${old}, ${value})`],
  ['atomicAnd', (old, value) => `${old} & ${value}`],
  ['atomicOr', (old, value) => `${old} | ${value}`],
  ['atomicXor', (old, value) => `${old} ^ ${value}`],
  ['atomicExchange', (_, value) => value],
]);
const ACCUMULATES = /^atomic(Add|Sub|Or|Xor|Max)$/;

function barrier(frame: Frame, node: Call, space: Barrier['space']): null {
  const { unit, code, source } = frame;
  code.charge();
  code.yield(unit.tables.barriers.push({ span: source.spanOf(node), space }) - 1);
  return null;
}

/** Tells the Machine of an atomic that has been done, so that it can tell a thread that waits from one that works. */
function tellAtomic({ code }: Frame, access: Access, changed: string): void {
  access.tellInside();
  code.line(`M.atomic(${access.site}, ${access.offsetOf()}, T, ${changed});`);
}

function update(frame: Frame, node: Call, place: Place, value: Operand): Scalars {
  const { code } = frame;
  const { name } = node.callee;
  const access = new Access(frame, place, node, 'update', {
    accumulates: ACCUMULATES.test(name),
    discarded: frame.discarded === node,
  });
  const old = access.load();
  const [was] = old.parts as [Operand];
  const [leaf] = access.leaves;
  const from = name === 'atomicExchange' ? [value] : [was, value];
  const next = code.compute(narrowed(UPDATES.get(name)!(was.js, value.js), leaf!.scalar), from);
  access.ifInside(
    () => {
      access.storeScalar(next, leaf!);
      tellAtomic(frame, access, `${next.js} !== ${was.js}`);
    },
    () => code.line(`${access.tellOutside()};`),
  );
  return old;
}

/** One that fails is only a read. */
function compareExchange(frame: Frame, node: Call, place: Place, expected: Operand, value: Operand): Operand[] {
  const { code } = frame;
  const access = new Access(frame, place, node, 'update');
  const failure = new Access(frame, place, node, 'read');
  const [was] = access.load().parts as [Operand];
  const exchanged = code.compute(`M.exchanges(${was.js} === ${expected.js}, T)`, [was, expected]);
  access.ifInside(
    () => {
      code.block(`if (${exchanged.js})`, () => {
        access.storeScalar(value, access.leaves[0]!);
        tellAtomic(frame, access, `${value.js} !== ${was.js}`);
      });
      code.block('else', () => tellAtomic(frame, failure, 'false'));
    },
    () => code.line(`${access.tellOutside()};`),
  );
  return [was, exchanged];
}

function atomic(frame: Frame, node: Call, place: Place, [first, second]: Operand[], type: Type): Value | null {
  const { code } = frame;
  const { name } = node.callee;
  frame.unit.meets ||= place.region.variable.space === 'storage';
  const { atomics } = frame.unit.tables;
  const { span } = frame.siteOf(node);
  const known = atomics.findIndex((other) => sameSpan(other, span));
  code.yield(SIGNAL.delay, `M.delayAt === ${known >= 0 ? known : atomics.push(span) - 1}`);
  code.yield(SIGNAL.turn, '--T.turns < 0');
  if (name === 'atomicCompareExchangeWeak')
    return scalarsOf(type, compareExchange(frame, node, place, first!, second!));
  if (UPDATES.has(name)) return update(frame, node, place, first!);
  const access = new Access(frame, place, node, name === 'atomicLoad' ? 'read' : 'write');
  if (first) {
    access.store(scalarsOf(place.type, [first]));
    return null;
  }
  const value = access.load();
  code.line(`if (${place.address?.js ?? 0} >= 0) M.atomic(${access.site}, ${access.offsetOf()}, T, false);`);
  return value;
}

/** The thread leaves its arguments for the scheduler, which leaves the result in their place. */
function collective(frame: Frame, node: Call, args: Scalars[], type: Type): Scalars {
  const { code, unit } = frame;
  const [value, lane] = args;
  const { name } = node.callee;
  const site = { ...frame.siteOf(node), name, type };
  const scalar = scalarOf(value?.type ?? type)!;
  const id = unit.tables.collectives.push({ site, scalar, width: value?.parts.length ?? 0 }) - 1;
  const parts = args.flatMap((arg) => arg.parts);
  value?.parts.forEach(({ js }, i) => code.line(`T.operands[${i}] = ${js};`));
  code.line(`T.source = ${lane?.parts[0]!.js ?? 0}; T.tag = ${code.joined(...parts.map(({ tag }) => tag))};`);
  code.line(`T.collective = ${id}; T.pathLength = ${frame.markPath()};`);
  code.yield(SIGNAL.collective);
  const result = { js: '', tag: code.traced ? 'T.tag' : '0' };
  const results = leavesOf(type).map((leaf, i) => code.compute(narrowed(`T.operands[${i}]`, leaf.scalar), [result]));
  return scalarsOf(type, results);
}

/** Undefined for any other built-in function, and null for one that gives no value. `arrayLength` takes a place too. */
export function synchronize(frame: Frame, node: Call, args: Value[], type: Type): Value | null | undefined {
  const { name } = node.callee;
  const [place, ...rest] = args;
  if (place?.kind === 'place' && name === 'arrayLength')
    return scalarsOf(type, [{ js: viewLengthOf(place) ?? `length${place.region.variable.binding}`, tag: '0' }]);
  if (!BARRIERS.has(name) && !isCollective(name) && place?.kind !== 'place') return undefined;
  frame.unit.synchronizes = true;
  if (BARRIERS.has(name)) return barrier(frame, node, BARRIERS.get(name)!);
  if (place?.kind !== 'place') return collective(frame, node, args as Scalars[], type);
  if (name !== 'workgroupUniformLoad') {
    const operands = rest.flatMap((arg) => (arg as Scalars).parts);
    return atomic(frame, node, place, operands, type);
  }
  barrier(frame, node, 'workgroup');
  const value = load(frame, place, node);
  barrier(frame, node, 'workgroup');
  return value;
}
