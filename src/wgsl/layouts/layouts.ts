// Follows the layouts through one instance's code. A layout keeps its form through `let`, `const`, a `var` that never
// changes, and into a function, which is specialized for it. Anywhere else it takes the form that knows nothing.
import type { Span } from '../../base/diagnostic.ts';
import { MAX_LAYOUT_RANK } from '../../base/layout.ts';
import { fail } from '../../base/outcome.ts';
import { didYouMean } from '../../base/suggest.ts';
import { layoutValueName } from '../environment.ts';
import { integerOf } from '../generics/constant.ts';
import type { CopyFrame } from '../generics/frame.ts';
import type { Call, Expression, Field, Fn, Name, Named, Variable } from '../syntax/ast.ts';
import { print } from '../syntax/printer.ts';
import { callNode, nameNode, withoutParens } from '../syntax/tree.ts';
import { LAYOUT_OF } from './accessors.ts';
import { layoutFormOf, unknownFields, type LayoutForm } from './form.ts';
import { formStruct, Helper, type LayoutValue } from './helper.ts';
import { MAKERS, USERS, type Operations } from './operations.ts';

export const LAYOUT_TYPE = 'Layout';

export class Layouts {
  /** The variables and parameters that hold a layout, and their copies, where they need one. */
  private readonly bound = new Map<Named, { form: LayoutForm; holder: Named | undefined }>();
  private readonly ranks = new Map<Field, number>();

  /** `forms` are those of the function's parameters. */
  constructor(
    private readonly frame: CopyFrame,
    private readonly forms: ReadonlyMap<Field, LayoutForm>,
  ) {}

  /** The copy of an expression that has to do with layouts. */
  expression(node: Name | Call): Expression | undefined {
    const { frame } = this;
    const span = frame.at(node);
    if (frame.work.source.isWord(node, LAYOUT_TYPE)) {
      return nameNode(formStruct({ rank: this.rankOf(node as Name), known: {} }, frame.work, span), span);
    }
    const layout = this.follow(node);
    if (!layout) return node.kind === 'call' ? this.operation(USERS, node) : undefined;
    if (Object.keys(layout.form.known).length === 0) return layout.node!;
    const helper = new Helper(frame.work, span);
    return helper.result('whole_layout', layout.form.rank, helper.layout(layout), true).node!;
  }

  need(node: Expression): LayoutValue {
    const { frame } = this;
    const followed = this.follow(node);
    if (followed) return followed;
    const { source, output } = frame.work;
    const copy = frame.copy(node);
    const type = output.semantics.type(copy);
    const rank =
      type.kind === 'struct' && /^Layout<(\d)>$/.exec(frame.work.arguments.structs.get(type.name)?.text ?? '');
    if (rank) return { form: { rank: Number(rank[1]), known: {} }, node: copy };
    const { text } = print(node);
    const known = [...source.environment.layouts.keys()].map((name) => `${name}_layout`);
    const hint = didYouMean(text, known);
    return fail('compile', `A layout is needed here, and \`${text}\` is not one.${hint}`, frame.at(node));
  }

  /** Undefined where the layout is wholly known, and needs no variable. */
  variable(node: Variable): Variable | undefined | 'other' {
    const { frame } = this;
    const { source, holders } = frame.work;
    const steady = node.keyword !== 'override' && !source.changed.has(node) && node.template.length === 0;
    const typed = node.type && source.isWord(node.type, LAYOUT_TYPE);
    const layout = steady && node.init && (typed || !node.type) ? this.follow(node.init) : undefined;
    if (!layout) return 'other';
    const span = frame.at(node);
    const { form } = layout;
    if (node.type && this.rankOf(node.type) !== form.rank)
      fail('compile', `This layout has rank ${form.rank}.`, frame.at(node.type));
    if (layout.node && node.keyword === 'const') {
      fail('compile', 'This layout is known only at run time, so declare it with `let`, in a function.', span);
    }
    const holder = layout.node ? { ...node, keyword: 'let' as const, type: null, init: layout.node, span } : undefined;
    if (holder) holders.push(holder);
    this.bound.set(node, { form, holder });
    return holder;
  }

  /** Undefined unless it takes a layout. */
  parameter(node: Field): Field[] | undefined {
    const form = this.forms.get(node);
    if (!form) return undefined;
    const span = this.frame.at(node);
    this.ranks.set(node, this.rankOf(node.type));
    const copies =
      unknownFields(form).length > 0
        ? [{ ...node, type: nameNode(formStruct(form, this.frame.work, span), span), span }]
        : [];
    this.bound.set(node, { form, holder: copies[0] });
    return copies;
  }

  /** The arguments of a call that are left at run time, and the forms of those that are layouts. */
  arguments(call: Call, { name, params }: Fn): { forms: Map<Field, LayoutForm>; args: Expression[] } {
    const { frame } = this;
    const forms = new Map<Field, LayoutForm>();
    const takesLayout = (param: Field | undefined): boolean =>
      !!param && frame.work.source.isWord(param.type, LAYOUT_TYPE);
    // The compiler would count without the layouts that are known.
    if (params.some(takesLayout) && call.args.length !== params.length) {
      fail('compile', `\`${name}\` has ${params.length} parameters, and gets ${call.args.length}.`, frame.at(call));
    }
    const args = call.args.flatMap((arg, i) => {
      if (!takesLayout(params[i])) return frame.copy(arg);
      const { form, node } = this.need(arg);
      forms.set(params[i]!, form);
      return node ?? [];
    });
    return { forms, args };
  }

  /** Once the function's parameters are copied, since a rank may be one of its generic parameters. */
  checkRanks(call: Call, { name }: Fn, caller: CopyFrame): void {
    for (const [param, wanted] of this.ranks) {
      const { rank } = this.forms.get(param)!;
      if (rank === wanted) continue;
      const takes = `\`${name}\` takes a \`Layout<${wanted}>\` as \`${param.name}\``;
      fail('compile', `${takes}, and gets one of rank ${rank}.`, caller.at(call));
    }
  }

  private rankOf(type: Name): number {
    const { frame } = this;
    const [written, extra] = type.template;
    const rank = written && !extra ? integerOf("A layout's rank", frame.copy(written), frame.work.output) : 0;
    if (rank >= 1 && rank <= MAX_LAYOUT_RANK) return rank;
    return fail(
      'compile',
      `A layout's type is \`Layout<RANK>\`, with a rank from 1 to ${MAX_LAYOUT_RANK}.`,
      frame.at(type),
    );
  }

  private operation<Result>(table: Operations<Result>, call: Call): Result | undefined {
    const { frame } = this;
    const operate = table.get(call.callee.name);
    if (!operate || frame.work.source.targetOf(call.callee)) return undefined;
    return operate(call, frame, new Helper(frame.work, frame.at(call)));
  }

  /** A buffer's own layout, whose dynamic fields are not known. */
  private provided(buffer: string, { rank, known }: LayoutForm, span: Span): LayoutValue {
    const { work } = this.frame;
    const isKnown = ([field]: [string, number]): boolean =>
      !work.source.environment.layoutValues?.get(layoutValueName(buffer, field))?.dynamic;
    const form = { rank, known: Object.fromEntries(Object.entries(known).filter(isKnown)) };
    const values = unknownFields(form).map((field) => nameNode(layoutValueName(buffer, field), span));
    return { form, node: values.length > 0 ? callNode(formStruct(form, work, span), values, span) : null };
  }

  /** The layout that `written` is, where that can be seen without copying anything else. */
  private follow(written: Expression): LayoutValue | undefined {
    const { frame } = this;
    const { work } = frame;
    const node = withoutParens(written);
    if (node.kind === 'call') return this.operation(MAKERS, node);
    if (node.kind !== 'name') return undefined;
    if (node.name.startsWith(LAYOUT_OF)) {
      const buffer = node.name.slice(LAYOUT_OF.length);
      const form = layoutFormOf(work.source.environment.layouts.get(buffer)!);
      if (form.rank <= MAX_LAYOUT_RANK) return this.provided(buffer, form, frame.at(node));
      fail('compile', `\`${buffer}\` has rank ${form.rank}, and a layout at most ${MAX_LAYOUT_RANK}.`, frame.at(node));
    }
    const target = work.source.targetOf(node);
    if (!target) return undefined;
    const global = target.kind === 'variable' && work.isGlobal(target) ? work.plain(target) : undefined;
    const held = (global?.mayBeLayout() ? global.frame.layouts : this).bound.get(target);
    return held && { form: held.form, node: held.holder ? work.output.refer(held.holder, frame.at(node)) : null };
  }
}
