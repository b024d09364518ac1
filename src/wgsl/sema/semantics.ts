// The type of every expression, and its value where it is a constant. This never rejects a program: what it cannot
// work out is unknown, and left to the compiler. It also notes each constant expression that the compiler would
// reject: for passes/defer.ts to fix where a value from the contract is the cause, and for validate/ to report.
import { fail } from '../../base/outcome.ts';
import type { Binary, Call, Expression, Index, Member, Module, Name, Named, Unary } from '../syntax/ast.ts';
import { isComparison, isShift } from '../syntax/operators.ts';
import { DEBUG_PRINT, isBufferFunction, isTypeWord } from '../syntax/words.ts';
import { bitcastSource, constraintOf, foldBitcast, foldBuiltin, overloadOf } from './builtins.ts';
import type { Atom, Folded, Value } from './constants.ts';
import { componentwise, convert, convertTo, FAULT, foldBinary, foldUnary } from './constants.ts';
import { literalValue, rejectsRight, zeroOf } from './constants.ts';
import { foldProduct } from './formulas.ts';
import { scopeOf } from './scope.ts';
import { predeclaredType, structType } from './type-names.ts';
import {
  commonScalar,
  concrete,
  elementOf,
  isAbstract,
  lengthOf,
  pointee,
  scalarCount,
  scalarOf,
  scalarType,
  sizeOf,
  UNKNOWN,
  withScalar,
  type Scalar,
  type Type,
} from './types.ts';

export interface Meaning {
  type: Type;
  /** FAULT only for an abstract type, whose run-time type is not known until something converts it. */
  value?: Folded;
  /** It depends on a value from the contract. */
  generated?: boolean;
  /** It depends on an `override`, so WGSL does not count it a constant. Its value follows from their defaults. */
  overridden?: boolean;
  /** It is a zero value, which is too large to be worked out. */
  zero?: true;
  /** Why it has no value, though its operands do. */
  fault?: Fault;
}

export interface Fault {
  cause: 'conversion' | 'right operand' | 'index' | 'constraint' | 'result';
  /** The operands at fault. */
  nodes: Expression[];
  /** What they were to give. */
  type: Type;
}

/** How deeply expressions and the declarations that they name may nest, all told. */
const MAX_CHAIN = 1000;
/** The zero value of a larger type is not worked out. */
const MAX_ZERO_BYTES = 1024;

const isKnown = (value: Folded): value is Value => value !== undefined && value !== FAULT;
const isConstant = ({ type, value, overridden }: Meaning): boolean =>
  isAbstract(scalarOf(type)) || (value !== undefined && !overridden);

const zeroMeaning = (type: Type): Meaning =>
  sizeOf(type) <= MAX_ZERO_BYTES ? { type, value: zeroOf(type) } : { type, zero: true };

/** What names mean in a module that is still being built. */
interface Targets {
  get(name: Name): Named | undefined;
}

export class Semantics {
  /** Constant expressions that must be worked out at run time, each as this scalar. */
  readonly deferred = new Map<Expression, Scalar>();
  private readonly known = new Map<Expression | Named, Meaning>();
  private readonly targetOf: Targets;
  private depth = 0;

  constructor(names: Module | Targets) {
    this.targetOf = 'get' in names ? names : scopeOf(names).targetOf;
  }

  of(node: Expression | Named): Meaning {
    let meaning = this.known.get(node);
    if (!meaning) {
      if (++this.depth > MAX_CHAIN) fail('compile', 'This is defined through too many other declarations.', node.span);
      // Ends a circle of declarations.
      this.known.set(node, { type: UNKNOWN });
      this.known.set(node, (meaning = this.work(node)));
      this.depth--;
    }
    return meaning;
  }

  type(node: Expression | Named): Type {
    return this.of(node).type;
  }

  integer(node: Expression | undefined): number | undefined {
    const value = node && this.of(node).value;
    return typeof value === 'bigint' ? Number(value) : undefined;
  }

  /** `node` where a `scalar` is needed. */
  as(node: Expression, scalar: Scalar | undefined): Meaning {
    const meaning = this.of(node);
    const from = scalarOf(meaning.type);
    if (!scalar || !from || !isAbstract(from)) return meaning;
    const type = withScalar(meaning.type, scalar);
    const value = isKnown(meaning.value) ? convertTo(meaning.value, meaning.type, type) : meaning.value;
    const converted: Meaning = { ...meaning, type, value };
    return value === FAULT && !isAbstract(scalar) ? this.defer('conversion', [node], [converted], type) : converted;
  }

  /** `node` as the right operand of `op`, whose left one is a `scalar`. */
  rightOperand(op: string, node: Expression, scalar: Scalar): Meaning {
    const right = this.as(node, isShift(op) ? 'u32' : scalar);
    if (isAbstract(scalar) || !isKnown(right.value)) return right;
    const verdict = componentwise([right.value], (atom) => !rejectsRight(op, atom, scalar) || FAULT);
    return verdict === FAULT ? this.defer('right operand', [node], [right], right.type) : right;
  }

  private defer(cause: Fault['cause'], nodes: Expression[], meanings: Meaning[], type: Type): Meaning {
    nodes.forEach((node, i) => {
      const scalar = scalarOf(meanings[i]!.type);
      if (scalar && meanings[i]!.generated) this.deferred.set(node, concrete(scalar));
    });
    return { type, fault: { cause, nodes, type }, overridden: meanings.some(({ overridden }) => overridden) };
  }

  /** An operation on operands that are already converted. */
  private fold(
    type: Type,
    nodes: Expression[],
    operands: Meaning[],
    fold: (values: Value[]) => Folded,
    cause: Fault['cause'] = 'result',
  ): Meaning {
    const values = operands.map((operand) => operand.value);
    const value = values.includes(FAULT) ? FAULT : values.every(isKnown) ? fold(values) : undefined;
    if (value === FAULT && !isAbstract(scalarOf(type))) return this.defer(cause, nodes, operands, type);
    const generated = operands.some((operand) => operand.generated);
    const faulty = operands.find((operand) => operand.fault);
    const overridden = faulty ? faulty.overridden : operands.some((operand) => operand.overridden);
    const fault = faulty?.fault ?? (value === FAULT ? { cause, nodes, type } : undefined);
    return { type, value, generated, overridden, fault };
  }

  private work(node: Expression | Named): Meaning {
    switch (node.kind) {
      case 'literal': {
        const { scalar, value } = literalValue(node.text);
        return { type: scalarType(scalar), value: isKnown(value) ? value : undefined, generated: node.generated };
      }
      case 'name': {
        const target = this.targetOf.get(node);
        return target ? this.of(target) : { type: predeclaredType(node, this) };
      }
      case 'paren':
        return this.of(node.inner);
      case 'unary':
        return this.unary(node);
      case 'binary':
        return this.binary(node);
      case 'member':
        return this.member(node);
      case 'index':
        return this.index(node);
      case 'call':
        return this.call(node);
      case 'alias':
      case 'field':
        return { type: this.type(node.type) };
      case 'parameter':
        return { type: UNKNOWN };
      case 'struct':
        return { type: structType(node, this) };
      case 'fn':
        return { type: node.result ? this.type(node.result) : UNKNOWN };
      case 'variable': {
        const stated = node.type && this.type(node.type);
        const overridden = node.keyword === 'override';
        if (!node.init) return { type: stated ?? UNKNOWN, overridden };
        const scalar = scalarOf(stated ?? this.type(node.init));
        const init = this.as(node.init, scalar && node.keyword !== 'const' ? concrete(scalar) : scalar);
        const type = stated ?? init.type;
        if (node.keyword === 'var' || node.keyword === 'let') return { type };
        return { type, value: init.value, zero: init.zero, generated: node.generated ?? init.generated, overridden };
      }
    }
  }

  private unary({ op, operand }: Unary): Meaning {
    const inner = this.of(operand);
    if (op === '&') return { type: { kind: 'pointer', to: inner.type } };
    if (op === '*') return { type: pointee(inner.type) };
    return this.fold(inner.type, [operand], [inner], (values) =>
      componentwise(values, (atom) => foldUnary(op, atom, scalarOf(inner.type)!)),
    );
  }

  private binary({ op, left, right }: Binary): Meaning {
    const [a, b] = [this.type(left), this.type(right)];
    let scalar = commonScalar(isShift(op) ? [a] : [a, b]);
    if (!scalar) return { type: UNKNOWN };
    const first = this.of(left);
    // The right side of a `&&` or `||` that is settled by its left need have no value.
    if ((op === '&&' || op === '||') && first.value === (op === '||')) return first;
    if (!isConstant(this.of(right)) || (isShift(op) && !isConstant(this.as(right, 'u32')))) scalar = concrete(scalar);
    const operands = [this.as(left, scalar), this.rightOperand(op, right, scalar)];
    const type =
      a.kind === 'matrix' || b.kind === 'matrix'
        ? overloadOf(op, [withScalar(a, scalar), withScalar(b, scalar)], true).gives
        : withScalar(a.kind === 'vector' ? a : b, isComparison(op) ? 'bool' : scalar);
    if (type.kind === 'unknown') return { type };
    const isProduct = op === '*' && [a, b].some(({ kind }) => kind === 'matrix') && [a, b].every(lengthOf);
    return this.fold(type, [left, right], operands, (values) =>
      isProduct
        ? foldProduct(values[0]!, values[1]!, scalar)
        : componentwise(values, (x, y) => foldBinary(op, x, y, scalar)),
    );
  }

  private member({ object, member }: Member): Meaning {
    const whole = this.of(object);
    const type = pointee(whole.type);
    const pick = (part: Type, choose: (parts: Value[]) => Folded): Meaning =>
      whole.zero
        ? zeroMeaning(part)
        : this.fold(part, [], [whole], ([value]) => (Array.isArray(value) ? choose(value) : undefined));
    if (type.kind === 'struct') {
      const at = type.members.findIndex(({ name }) => name === member);
      return pick(type.members[at]?.type ?? UNKNOWN, (parts) => parts[at]);
    }
    if (type.kind !== 'vector' || !/^[xyzwrgba]{1,4}$/.test(member)) return { type: UNKNOWN };
    const lanes = [...member].map((letter) => 'xyzwrgba'.indexOf(letter) % 4);
    if (lanes.some((lane) => lane >= type.size)) return { type: UNKNOWN };
    if (lanes.length === 1) return pick(scalarType(type.scalar), (parts) => parts[lanes[0]!]);
    return pick({ ...type, size: lanes.length }, (parts) => lanes.map((lane) => parts[lane]!));
  }

  private index({ object, index }: Index): Meaning {
    let at = this.as(index, 'i32');
    const type = pointee(this.type(object));
    if (typeof at.value === 'bigint' && (at.value < 0n || at.value >= (lengthOf(type) ?? Infinity))) {
      at = this.defer('index', [index], [at], at.type);
    }
    const scalar = scalarOf(type);
    const whole = scalar && !isConstant(at) ? this.as(object, concrete(scalar)) : this.of(object);
    if (whole.zero && isKnown(at.value)) return { ...zeroMeaning(elementOf(type)), overridden: at.overridden };
    return this.fold(elementOf(pointee(whole.type)), [], [whole, at], ([parts, i]) =>
      Array.isArray(parts) ? parts[Number(i)] : undefined,
    );
  }

  private call(node: Call): Meaning {
    const { callee, args } = node;
    const target = this.targetOf.get(callee);
    if (target?.kind === 'fn') {
      args.forEach((arg, i) => this.as(arg, target.params[i] && scalarOf(this.type(target.params[i]))));
      return this.of(target);
    }
    if (target || isTypeWord(callee.name)) return this.construct(node, target);
    // Its arguments have nothing to do with each other.
    if (callee.name === DEBUG_PRINT) return { type: UNKNOWN };
    if (callee.name === 'bitcast') return this.bitcast(node);
    if (isBufferFunction(callee.name)) {
      args.slice(1).forEach((arg) => this.as(arg, 'u32'));
      return { type: callee.template[0] ? { kind: 'pointer', to: this.type(callee.template[0]) } : scalarType('u32') };
    }
    const meanings = args.map((arg) => this.of(arg));
    const types = meanings.map(({ type }) => type);
    const { takes, gives } = overloadOf(callee.name, types, meanings.every(isConstant));
    if (gives.kind === 'unknown' && takes.length === 0) return { type: gives };
    const operands = args.map((arg, i) => this.as(arg, takes[i]));
    const constraint = constraintOf(callee.name, takes[0]);
    if (constraint) {
      const { first, meets } = constraint;
      const bound = <T>(list: T[]): T[] => list.slice(first, first + meets.length);
      const test = (values: Value[]): Folded => componentwise(values, (...atoms) => meets(...atoms) || FAULT);
      const held = this.fold(gives, bound(args), bound(operands), test, 'constraint');
      if (held.fault) return held;
    }
    return this.fold(gives, args, operands, (values) =>
      takes[0] ? foldBuiltin(callee.name, values, takes[0]) : undefined,
    );
  }

  private bitcast({ callee, args: [arg] }: Call): Meaning {
    const type = callee.template[0] ? this.type(callee.template[0]) : UNKNOWN;
    const [own, to] = [arg && bitcastSource(this.type(arg), type), scalarOf(type)];
    if (!arg || !own || !to) return { type };
    // An abstract integer may be anything that an i32 or a u32 can hold here.
    const whole = this.of(arg);
    const fits = (part: unknown): boolean => typeof part === 'bigint' && part >= -(2n ** 31n) && part < 2n ** 32n;
    const operand = to === 'u32' && [whole.value].flat().every(fits) ? whole : this.as(arg, own);
    return this.fold(type, [arg], [operand], ([value]) => foldBitcast(value!, own, to));
  }

  private construct({ callee, args }: Call, target: Named | undefined): Meaning {
    const types = args.map((arg) => this.type(arg));
    const inferred = args.length > 0 ? commonScalar(types) : 'int';
    let type = target ? this.type(target) : predeclaredType(callee, this, inferred);
    if (!target && callee.name === 'array' && callee.template.length === 0 && types[0]) {
      type = { kind: 'array', element: inferred ? withScalar(types[0], inferred) : types[0], count: args.length };
    }
    if (args.length === 0) return zeroMeaning(type);
    const scalar = scalarOf(type);
    if (type.kind === 'struct' || type.kind === 'array') {
      const members = type.kind === 'struct' ? type.members : [];
      const parts = args.map((arg, i) => this.as(arg, members[i] ? scalarOf(members[i].type) : scalar));
      return this.fold(type, args, parts, (values) => values);
    }
    if (!scalar) return { type };
    // `u32(1.5)` converts explicitly, but an abstract integer must fit.
    const operands = args.map((arg, i) => (scalarOf(types[i]!) === 'int' ? this.as(arg, scalar) : this.of(arg)));
    const from = operands.map((operand) => scalarOf(operand.type)).find((own) => own !== scalar) ?? scalar;
    const count = scalarCount(type);
    return this.fold(type, args, operands, (values) => {
      const given = (values as unknown[]).flat(2) as Atom[];
      const atoms = given.length === 1 ? Array<Atom>(count).fill(given[0]!) : given;
      if (atoms.length !== count) return undefined;
      if (type.kind !== 'matrix') return convert(type.kind === 'vector' ? atoms : atoms[0]!, from, scalar);
      const columns = Array.from({ length: type.columns }, (_, i) => atoms.slice(i * type.rows, (i + 1) * type.rows));
      return convert(columns, from, scalar);
    });
  }
}
