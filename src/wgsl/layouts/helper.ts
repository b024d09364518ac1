// A call of a function that is written for the occasion. What is known at lowering goes into its text, and the rest
// becomes its arguments, so each of the user's expressions is still evaluated once, and in order.
import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import { typeArgument } from '../generics/argument.ts';
import { knownValue } from '../generics/constant.ts';
import type { Worklist } from '../generics/worklist.ts';
import { literalText } from '../passes/generate.ts';
import { concrete, isInteger, scalarOf, typeText, withScalar } from '../sema/types.ts';
import type { Expression } from '../syntax/ast.ts';
import { quote } from '../syntax/parser.ts';
import { callNode } from '../syntax/tree.ts';
import { layoutFieldsOf, unknownFields, type LayoutForm, type LayoutTerm, type Terms } from './form.ts';

export interface LayoutValue {
  form: LayoutForm;
  /** Gives the struct of its unknown fields. Null where it has none. */
  node: Expression | null;
}

/** The struct that holds the unknown fields of a form. */
export function formStruct(form: LayoutForm, work: Worklist, span: Span): string {
  const members = unknownFields(form).map((field) => `${field}: ${field === 'fill' ? 'f32' : 'i32'}`);
  const full = Object.keys(form.known).length === 0;
  const name = work.output.helper('struct', full ? `Layout${form.rank}` : 'LayoutPart', `{ ${members.join()} }`, span);
  if (full) work.arguments.structs.set(name, typeArgument(`Layout<${form.rank}>`, [], span, name));
  return name;
}

export class Helper {
  private readonly params: { name: string; type: string }[] = [];
  private readonly args: Expression[] = [];
  /** A module-scope name that the function uses, and none of its own may hide. */
  uses = '';

  constructor(
    readonly work: Worklist,
    readonly span: Span,
  ) {}

  local(wanted: string): string {
    return wanted === this.uses ? `${wanted}_` : wanted;
  }

  pass(wanted: string, type: string, node: Expression): string {
    const name = this.local(wanted);
    this.params.push({ name, type });
    this.args.push(node);
    return name;
  }

  /** An i32 or a u32, as an i32. */
  passInteger(wanted: string, node: Expression): string {
    const type = this.work.output.semantics.type(node);
    const scalar = type.kind === 'scalar' ? type.scalar : undefined;
    if (type.kind !== 'unknown' && !isInteger(scalar)) {
      const found = typeText(withScalar(type, concrete(scalarOf(type) ?? 'int')));
      fail(
        'compile',
        `Shapes, strides and coordinates are each an i32 or a u32, and this is of type ${found}.`,
        node.span,
      );
    }
    return this.pass(wanted, 'i32', scalar === 'i32' || scalar === 'int' ? node : callNode('i32', [node], node.span));
  }

  /** The same, but a constant is not passed. */
  integer(wanted: string, node: Expression): LayoutTerm {
    const value = knownValue(node, this.work.output)?.value;
    return typeof value === 'bigint' ? Number(BigInt.asIntN(32, value)) : this.passInteger(wanted, node);
  }

  layout({ form, node }: LayoutValue): Terms {
    const name = node && this.pass('view', formStruct(form, this.work, this.span), node);
    return Object.fromEntries(
      layoutFieldsOf(form.rank).map((field) => [field, form.known[field] ?? `${name}.${field}`]),
    );
  }

  /** A fill as WGSL. No constant is NaN or infinite, so those are made from their bits. */
  float(term: LayoutTerm): string {
    if (typeof term === 'string') return term;
    if (Number.isFinite(Math.fround(term))) return literalText(term, 'f32');
    const maker = this.work.output.helper(
      'fn',
      'from_bits',
      '(bits: u32) -> f32 { return bitcast<f32>(bits); }',
      this.span,
    );
    return `${maker}(${new Uint32Array(Float32Array.of(term).buffer)[0]}u)`;
  }

  call(wanted: string, result: string | null, body: string): Expression {
    const params = this.params.map(({ name, type }) => `${name}: ${type}`).join();
    const text = `(${params}) ${result === null ? '' : `-> ${result}`} { ${body} }`;
    return callNode(this.work.output.helper('fn', wanted, text, this.span), this.args, this.span);
  }

  /** The layout that has these fields. With `forget`, in the form that knows nothing. */
  result(wanted: string, rank: number, terms: Terms, forget = false): LayoutValue {
    const known = Object.entries(terms).filter(
      (entry): entry is [string, number] => !forget && typeof entry[1] === 'number',
    );
    const form = { rank, known: Object.fromEntries(known) };
    const members = unknownFields(form).map((field) => (field === 'fill' ? this.float(terms[field]!) : terms[field]!));
    if (members.length === 0) return { form, node: null };
    const struct = formStruct(form, this.work, this.span);
    const made = `${struct}(${members.join()})`;
    if (this.params.length === 0) return { form, node: quote.expression(made, this.span) };
    const direct = members.join() === this.params.map(({ name }) => name).join();
    return {
      form,
      node: direct ? callNode(struct, this.args, this.span) : this.call(wanted, struct, `return ${made};`),
    };
  }
}
