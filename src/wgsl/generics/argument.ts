// A generic argument in the one form that all its spellings share: `2 + 2` and `4u` are `4`, and an alias is what it
// names. Two uses get the same specialization exactly when their arguments' texts are equal.
import { formatNumber } from '../../base/count.ts';
import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import { FAULT } from '../sema/constants.ts';
import { SUFFIXES } from '../sema/type-names.ts';
import type { Expression, Name } from '../syntax/ast.ts';
import { holds, nameNode, withoutParens } from '../syntax/tree.ts';
import { isTypeWord } from '../syntax/words.ts';
import { knownValue, literalOf, whyUnknown, type Constant } from './constant.ts';
import type { ModuleWriter } from './output.ts';
import { endless, GENERIC_LIMITS } from './request.ts';

/** A generic struct with its arguments. */
export interface Specialized {
  type: string;
  struct: string;
}

export interface Argument {
  text: string;
  /** Set unless it is a type. */
  constant?: Constant;
  /** Makes a use of it. */
  at: (span: Span) => Expression;
  /** The specialization that it is, if it is one. */
  itself?: Specialized;
  /** Those among its own arguments, at any depth. */
  nested: ReadonlySet<Specialized>;
}

const SHORTHAND = /^(vec[234]|mat[234]x[234])([iufh])$/;
const HANDLE = /^(texture_|sampler)/;
/** A constant that overflows this deep has most likely grown in a recursion with no end. */
const SUSPECT_DEPTH = 3;

/** `name<args>`. A struct is used by its emitted name alone. */
export function typeArgument(name: string, args: Argument[], span: Span, struct?: string): Argument {
  const text = args.length > 0 ? `${name}<${args.map((arg) => arg.text).join(', ')}>` : name;
  if (text.length > GENERIC_LIMITS.typeLength) {
    endless(`This type has grown to over ${formatNumber(GENERIC_LIMITS.typeLength)} characters.`, span);
  }
  const nested = new Set(args.flatMap(({ itself, nested }) => (itself ? [itself, ...nested] : [...nested])));
  const template = (span: Span): Expression[] => (struct === undefined ? args.map((arg) => arg.at(span)) : []);
  const at = (span: Span): Name => nameNode(struct ?? name, span, template(span));
  return { text, at, nested };
}

export class GenericArguments {
  /** By the name that is emitted for them: specialized structs, families and layouts. */
  readonly structs = new Map<string, Argument>();

  constructor(private readonly output: ModuleWriter) {}

  /** `node` is already specialized, `depth` specializations down. */
  of(node: Expression, depth: number, aliases = 0): Argument {
    const inner = withoutParens(node);
    const type = inner.kind === 'name' ? this.type(inner, depth, aliases) : undefined;
    if (type) return type;
    const constant = knownValue(inner, this.output);
    if (!constant) {
      const why = whyUnknown('A generic argument that is no type', inner, this.output);
      const grew =
        this.output.semantics.of(inner).value === FAULT &&
        !holds(inner, (part) => part.kind === 'binary' && /[/%]/.test(part.op));
      return grew && depth >= SUSPECT_DEPTH
        ? endless(`Specialization may never end. ${why}`, node.span)
        : fail('compile', why, node.span);
    }
    if (typeof constant.value === 'number') {
      fail(
        'compile',
        `A generic argument is a type or an integer, and this is the float ${constant.value}.`,
        node.span,
      );
    }
    const own: Constant = { ...constant, scalar: constant.scalar === 'bool' ? 'bool' : 'int' };
    return { text: String(own.value), constant: own, at: (span) => literalOf(own, span), nested: new Set() };
  }

  private type(node: Name, depth: number, aliases: number): Argument | undefined {
    const { name, span } = node;
    if (this.structs.has(name)) return this.structs.get(name);
    const target = this.output.targetOf(node);
    if (target?.kind === 'alias') {
      if (aliases > GENERIC_LIMITS.depth) fail('compile', `The alias \`${name}\` is defined by itself.`, target.span);
      return this.of(target.type, depth, aliases + 1);
    }
    if (target ? target.kind !== 'struct' : !isTypeWord(name) && !HANDLE.test(name)) return undefined;
    const short = target ? null : SHORTHAND.exec(name);
    if (short) return typeArgument(short[1]!, [typeArgument(SUFFIXES[short[2]!]!, [], span)], span);
    const args = node.template.map((arg) => this.of(arg, depth, aliases + 1));
    return typeArgument(name, args, span);
  }
}
