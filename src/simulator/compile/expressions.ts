// Compiles expressions, in WGSL's order of evaluation, to one JavaScript statement for each scalar operation.
import { bitcastSource, overloadOf } from '../../wgsl/sema/builtins.ts';
import { FAULT, type Value as Constant } from '../../wgsl/sema/constants.ts';
import { textureOverload } from '../../wgsl/sema/textures.ts';
import type { Scalar, Type } from '../../wgsl/sema/types.ts';
import {
  commonScalar,
  concrete,
  elementOf,
  isAbstract,
  isHandle,
  leavesOf,
  scalarOf,
  strideOf,
} from '../../wgsl/sema/types.ts';
import type { Binary, Call, Expression, Name, Unary } from '../../wgsl/syntax/ast.ts';
import { isShift } from '../../wgsl/syntax/operators.ts';
import { isBufferFunction, isTypeWord } from '../../wgsl/syntax/words.ts';
import { Arithmetic, componentwise, convert } from './arithmetic.ts';
import { callBuiltin } from './builtins.ts';
import type { Frame } from './frame.ts';
import { load, store, temporary, zero } from './memory.ts';
import { constantElementOf, elementAt, indexable, memberOf } from './parts.ts';
import { synchronize } from './synchronization.ts';
import { callTexture } from './textures.ts';
import type { Operand, Place, Scalars, Value } from './values.ts';
import { holdsArray, numberOperand, scalarsOf, startOfRegion, ZERO } from './values.ts';
import { callView } from './views.ts';

/** Compiles a call of one of the module's functions, and gives its result. */
export type CallFunction = (expressions: Expressions, node: Call) => Value | null;

const numbersIn = (value: Constant): number[] => (Array.isArray(value) ? value.flatMap(numbersIn) : [Number(value)]);

export class Expressions {
  constructor(
    readonly frame: Frame,
    private readonly callFunction: CallFunction,
  ) {}

  /** A pointer, a texture or a sampler is the place that it leads to. An abstract value becomes a `wanted`, or else an i32 or f32. */
  value(node: Expression, wanted?: Scalar): Value {
    const found = this.locate(node, wanted);
    const type = this.frame.semantics.type(node);
    if (found.kind === 'scalars' || type.kind === 'pointer' || isHandle(type)) return found;
    return load(this.frame, found, node);
  }

  scalars(node: Expression, wanted?: Scalar): Scalars {
    const value = this.value(node, wanted);
    return value.kind === 'scalars' ? value : this.frame.source.unsupported(node);
  }

  scalar(node: Expression, wanted?: Scalar): Operand {
    return this.scalars(node, wanted).parts[0]!;
  }

  /** Reads no memory at the end, so a reference stays one. For a variable in JavaScript's, it gives the very names. */
  locate(node: Expression, wanted?: Scalar): Value {
    const { frame } = this;
    const { semantics, source } = frame;
    const own = scalarOf(semantics.type(node));
    const scalar = own && isAbstract(own) ? concrete(wanted ?? own) : undefined;
    const { type, value } = semantics.as(node, scalar);
    if (type.kind === 'unknown') return source.unsupported(node);
    if (value !== undefined && value !== FAULT) return this.constant(type, numbersIn(value), node);
    switch (node.kind) {
      case 'literal':
        return source.unsupported(node);
      case 'name':
        return this.name(node, scalar);
      case 'paren':
        return this.locate(node.inner, scalar);
      case 'unary':
        return node.op === '&' || node.op === '*' ? this.locate(node.operand) : this.unary(node, type);
      case 'binary':
        return this.binary(node, type, scalar);
      case 'member':
        return memberOf(frame, this.locate(node.object, scalar), node);
      case 'call':
        return this.call(node, type) ?? source.unsupported(node);
      case 'index': {
        const whole = this.locate(node.object, scalarOf(type));
        const index = semantics.integer(node.index);
        const element = index === undefined ? undefined : constantElementOf(frame, whole, index);
        return element ?? elementAt(frame, indexable(frame, whole, node), this.scalar(node.index), node);
      }
    }
  }

  /** Null where it gives no value. */
  call(node: Call, type: Type): Value | null {
    const { frame } = this;
    const { callee, args } = node;
    const target = frame.source.targetOf.get(callee);
    if (target?.kind === 'fn') return this.callFunction(this, node);
    if (target || isTypeWord(callee.name)) return this.construct(node, type);
    const types = args.map((arg) => frame.semantics.type(arg));
    if (callee.name === 'bitcast' && args[0])
      return callBuiltin(frame, node, [this.scalars(args[0], bitcastSource(types[0]!, type))], type);
    if (isBufferFunction(callee.name))
      return callView(
        frame,
        node,
        args.map((arg) => this.value(arg, 'u32')),
        type,
      );
    const { takes } = overloadOf(callee.name, types, false);
    if (takes.length !== args.length) return frame.source.unsupported(node);
    const values = args.map((arg, i) => this.value(arg, takes[i]));
    const params = textureOverload(callee.name, types)?.params;
    if (params) return callTexture(frame, node, params, values, type);
    const synchronized = synchronize(frame, node, values, type);
    return synchronized === undefined ? callBuiltin(frame, node, values as Scalars[], type) : synchronized;
  }

  private constant(type: Type, numbers: number[], node: Expression): Value {
    const { unit } = this.frame;
    if (!holdsArray(type)) return scalarsOf(type, numbers.map(numberOperand));
    return startOfRegion(unit.constant(this.frame.siteOf(node).text, type, numbers));
  }

  private name(node: Name, scalar: Scalar | undefined): Value {
    const { names, unit, source, semantics } = this.frame;
    const target = source.targetOf.get(node) ?? source.unsupported(node);
    const region = unit.regionOf(target);
    if (region) return startOfRegion(region);
    if (names.has(target)) return names.get(target)!;
    // A constant that is too large to have been worked out.
    if (target.kind !== 'variable' || !target.init) return source.unsupported(node);
    return this.value(target.init, scalar ?? scalarOf(semantics.type(target)));
  }

  private unary(node: Unary, type: Type): Scalars {
    const { op } = node;
    const scalar = scalarOf(type)!;
    const math = new Arithmetic(this.frame, node, scalar);
    const sign = op === '-' ? '-' : op === '~' ? '~' : '!';
    return componentwise(type, [this.scalars(node.operand, scalar)], (part) => math.apply(op, (x) => sign + x, [part]));
  }

  private binary(node: Binary, type: Type, wanted: Scalar | undefined): Scalars {
    const { code, semantics } = this.frame;
    const { op, left, right } = node;
    if (op === '&&' || op === '||') {
      const first = this.scalar(left);
      const result = code.compute(first.js, [first]);
      code.block(`if (${op === '&&' ? '' : '!'}${result.js})`, () => {
        const { js, tag } = this.scalar(right);
        code.assign(result, { js, tag: code.joined(result.tag, tag) });
      });
      return scalarsOf(type, [result]);
    }
    const sides = isShift(op) ? [left] : [left, right];
    const scalar = wanted ?? concrete(commonScalar(sides.map((side) => semantics.type(side)))!);
    const a = this.scalars(left, scalar);
    const b = this.scalars(right, isShift(op) ? 'u32' : scalar);
    return new Arithmetic(this.frame, node, scalar).operate(op, a, b, type);
  }

  private construct(node: Call, type: Type): Value {
    const { frame } = this;
    const { args } = node;
    if (holdsArray(type)) return this.constructInMemory(node, type);
    const { length } = leavesOf(type);
    if (args.length === 0) return scalarsOf(type, Array<Operand>(length).fill(ZERO));
    const parts = args.flatMap((arg, i) => {
      if (type.kind === 'struct') return this.scalars(arg, scalarOf(type.members[i]!.type)).parts;
      const scalar = scalarOf(type)!;
      // `u32(1.5)` converts explicitly, but an abstract integer need not fit an i32.
      const value = this.scalars(
        arg,
        scalarOf(frame.semantics.type(arg)) === 'int' || scalar[0] === 'f' ? scalar : undefined,
      );
      return convert(frame, value, scalar, node).parts;
    });
    if (parts.length !== 1 && parts.length !== length) return frame.source.unsupported(node);
    return scalarsOf(type, parts.length === 1 ? Array<Operand>(length).fill(parts[0]!) : parts);
  }

  private constructInMemory(node: Call, type: Type): Place {
    const { frame } = this;
    const whole = temporary(frame, type, node);
    if (node.args.length === 0) zero(frame, whole, node);
    node.args.forEach((arg, i) => {
      const part = type.kind === 'struct' ? type.members[i]! : { type: elementOf(type), offset: i * strideOf(type) };
      const place = { ...whole, type: part.type, offset: part.offset };
      frame.code.scoped(() => store(frame, place, this.value(arg, scalarOf(part.type)), arg));
    });
    return whole;
  }
}
