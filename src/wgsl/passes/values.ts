// The contract's values in what the WGSL declares for itself: overrides, uniforms, and the head of a storage struct.
import { setFloat16 } from '@petamoriken/float16';
import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import { didYouMean, listed } from '../../base/suggest.ts';
import type { Words } from '../../runtime/program.ts';
import { valueNamed, type Environment, type ProvidedValue } from '../environment.ts';
import { FAULT, rounded, wrap } from '../sema/constants.ts';
import { reachable } from '../sema/scope.ts';
import { Semantics } from '../sema/semantics.ts';
import {
  isInteger,
  leavesOf,
  roundUp,
  scalarCount,
  scalarOf,
  strideOf,
  typeText,
  type Scalar,
  type StructMember,
} from '../sema/types.ts';
import type { Fn, Module, Name } from '../syntax/ast.ts';
import { quote } from '../syntax/parser.ts';
import { failAsDynamic } from './dynamic.ts';
import { literalText } from './generate.ts';

interface Taker {
  name: string;
  span: Span;
}

/** By `bind`, then by name, then by name in another letter case. */
function lookUp({ name, span }: Taker, environment: Environment): ProvidedValue | undefined {
  const exact = valueNamed(name, environment);
  if (exact) return exact;
  const bound = environment.bound.get(name);
  if (bound) fail('binding', `\`${name}\` takes a value. Only a storage variable can take an operand.`, bound.span);
  const alike = [...environment.values.keys()].filter((other) => other.toLowerCase() === name.toLowerCase());
  if (alike.length > 1) fail('binding', `\`${name}\` could mean any of ${listed(alike)}. Choose with \`bind\`.`, span);
  return alike[0] === undefined ? undefined : environment.values.get(alike[0]);
}

function unmatched({ name, span }: Taker, environment: Environment): never {
  const names = [...environment.values.keys()];
  const fix = `Use one of them, or give it a value with \`bind: { ${name}: … }\`.`;
  return fail(
    'binding',
    `\`${name}\` has no value.${didYouMean(name, names)} The contract provides ${listed(names)}. ${fix}`,
    span,
  );
}

function checked({ value: given }: ProvidedValue, count: number, scalar: Scalar, { name, span }: Taker): number[] {
  const values = [given].flat();
  if (values.length !== count) {
    fail(
      'binding',
      `\`${name}\` needs ${count === 1 ? 'one value' : `a list of ${count}`}, and gets ${values.length}.`,
      span,
    );
  }
  const fits = (value: number): boolean =>
    isInteger(scalar)
      ? Number.isInteger(value) && wrap(BigInt(value), scalar) === BigInt(value)
      : !Number.isFinite(value) || rounded(value, scalar) !== FAULT;
  const odd = values.find((value) => !fits(value));
  return odd === undefined
    ? values
    : fail('binding', `\`${name}\` is of type ${scalar}, which cannot hold ${odd}.`, span);
}

/** Writes each override's value as its default, so that the lowered text needs no pipeline constants. */
export function setOverrides(module: Module, entry: Fn, environment: Environment): Module {
  const semantics = new Semantics(module);
  const used = reachable(module, [entry]);
  const declarations = module.declarations.map((one) => {
    if (one.kind !== 'variable' || one.keyword !== 'override' || !used.has(one)) return one;
    const values = lookUp(one, environment);
    if (!values) return one.init ? one : unmatched(one, environment);
    if (values.dynamic) failAsDynamic(one, 'an `override` needs its value when the pipeline is made');
    const scalar = scalarOf(semantics.type(one)) ?? fail('binding', `Give \`${one.name}\` a scalar type.`, one.span);
    const value = checked(values, 1, scalar, one)[0]!;
    if (!Number.isFinite(value))
      fail('binding', `An override cannot be ${value}. Make \`${one.name}\` a uniform.`, one.span);
    const init = quote.expression(literalText(value, scalar), one.span);
    return { ...one, type: one.type ?? (quote.expression(scalar, one.span) as Name), init, generated: true as const };
  });
  return { ...module, declarations };
}

export const isPadding = (member: string): boolean => /^(_|pad)/i.test(member);

/** The words of `members`, by WGSL's memory layout. A uniform is its own one member. */
export function uniformWords(members: StructMember[], size: number, environment: Environment): Words {
  const view = new DataView(new ArrayBuffer(roundUp(size, 4)));
  const fields: Words['fields'] = [];
  const put = (member: StructMember, base: number, padding: boolean): void => {
    const { type } = member;
    const offset = base + member.offset;
    if (type.kind === 'struct')
      return type.members.forEach((inner) => put(inner, offset, padding || isPadding(inner.name)));
    // Members are filled by name, so every struct of an array gets the same values.
    if (type.kind === 'array' && type.element.kind === 'struct' && type.count !== null) {
      for (let i = 0; i < type.count; i++) put({ ...member, type: type.element }, base + i * strideOf(type), padding);
      return;
    }
    const given = lookUp(member, environment);
    if (!given) return padding ? undefined : unmatched(member, environment);
    const scalar = scalarOf(type) ?? fail('binding', `A value cannot fill a \`${typeText(type)}\`.`, member.span);
    const values = checked(given, scalarCount(type), scalar, member);
    leavesOf(type, offset).forEach(({ offset: at }, i) => {
      if (at + (scalar === 'f16' ? 2 : 4) > size) return;
      const formula = given.formulas?.[i];
      if (formula !== undefined)
        fields.push([member.name, at, /^[fi]/.test(scalar) ? (scalar as 'f32') : 'u32', formula]);
      else if (scalar === 'f16') setFloat16(view, at, values[i]!, true);
      else if (scalar === 'f32') view.setFloat32(at, values[i]!, true);
      else view.setUint32(at, values[i]!, true);
    });
  };
  for (const member of members) put(member, 0, false);
  return { size, words: [...new Uint32Array(view.buffer)], fields };
}
