// Copies one instance's code, with its arguments and counters put in. Each node of the copy is new, so that its type
// and value can be asked for at once, and its span tells which uses led to it.
import type { Span, Via } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import type { LayoutForm } from '../layouts/form.ts';
import { Layouts } from '../layouts/layouts.ts';
import type { Call, Expression, Field, Fn, Name, Named, Node, Struct, Variable } from '../syntax/ast.ts';
import { blockNode, callNode, holds, isFamilyIndex, isGeneric, mapChildren, nameNode } from '../syntax/tree.ts';
import type { Argument } from './argument.ts';
import { literalOf, type Constant } from './constant.ts';
import { checkAssignment, checkAttribute, expand, isExpanded } from './control.ts';
import { isFamily } from './families.ts';
import { PLAIN } from './request.ts';
import type { Instance, Worklist } from './worklist.ts';

export class CopyFrame {
  readonly arguments = new Map<Named, Argument>();
  readonly counters = new Map<Named, Constant>();
  /** The indices of the family's element that is being copied. */
  readonly indices: number[] = [];
  /** Inside a family's type, whose requests are all made at the array. */
  quiet = false;
  readonly layouts: Layouts;
  /** The latest copy of each local. */
  private readonly locals = new Map<Named, Named>();

  constructor(
    readonly work: Worklist,
    public via: Via | undefined,
    readonly depth: number,
    forms = new Map<Field, LayoutForm>(),
  ) {
    this.layouts = new Layouts(this, forms);
  }

  at({ span }: Node): Span {
    // Spelled out, since a spread here took a third of all the time.
    const { file, line, column, endLine, endColumn, origin } = span;
    return this.via ? { file, line, column, endLine, endColumn, origin, via: this.via } : span;
  }

  /** A name may come back as another kind of expression. */
  copy<N extends Node>(node: N): N extends Expression ? Expression : N {
    this.work.output.charge(1, node.span);
    return this.work.loose.mend(this.convert(node)) as never;
  }

  /** The same kind of node, with its children copied. */
  rebuild<N extends Node>(node: N): N {
    return { ...mapChildren(node, (child) => this.copy(child)), span: this.at(node) };
  }

  /** Undefined for a layout that is known, and so needs no variable. */
  variable(node: Variable): Variable | undefined {
    const bound = this.layouts.variable(node);
    return bound === 'other' ? this.local(node) : bound;
  }

  parameter(node: Field): Field[] {
    return this.layouts.parameter(node) ?? [this.local(node)];
  }

  private local<N extends Variable | Field>(node: N): N {
    const copy = this.rebuild(node);
    this.locals.set(node, copy);
    this.work.loose.mend(copy);
    return copy;
  }

  private convert(node: Node): Node {
    if (node.kind === 'name' || node.kind === 'call') {
      return this.layouts.expression(node) ?? (node.kind === 'name' ? this.name(node) : this.call(node));
    }
    const { source, families, output } = this.work;
    if (node.kind === 'index' && source.hasFamilies) return families.index(this.rebuild(node), output);
    if (node.kind === 'variable') return this.local(node);
    if (node.kind === 'block') return { ...this.rebuild({ ...node, body: [] }), body: expand(node.body, this) };
    // After an `else`.
    if (isExpanded(node)) return blockNode(expand([node], this), this.at(node));
    if (node.kind === 'attribute') checkAttribute(node, this);
    if (node.kind === 'assign') checkAssignment(node, this);
    return this.rebuild(node);
  }

  private name(node: Name): Expression {
    const { source, output, families } = this.work;
    const span = this.at(node);
    if (isFamilyIndex(node)) return families.indexValue(node, this);
    const target = source.targetOf(node);
    if (!target && isFamily(node)) return families.type(node, this);
    if (target && (this.counters.has(target) || this.arguments.has(target))) return this.substitute(node, target);
    if (target?.kind === 'struct' || target?.kind === 'fn') {
      const { name } = this.instance(target, node);
      return this.requested(this.work.arguments.structs.get(name), span) ?? nameNode(name, span);
    }
    if (target && this.work.isGlobal(target)) this.work.plain(target);
    const template = node.template.map((arg) => this.copy(arg));
    const meant = target ? this.locals.get(target) : source.provided.get(node);
    return meant ? output.refer(meant, span, template) : nameNode(node.name, span, template);
  }

  private substitute(node: Name, target: Named): Expression {
    const span = this.at(node);
    const argument = this.arguments.get(target);
    if (node.template.length > 0) fail('compile', `\`${node.name}\` takes no arguments in \`<>\`.`, span);
    const { source, loose } = this.work;
    const constant = this.counters.get(target) ?? argument!.constant;
    if (!constant) return this.requested(argument, span)!;
    if (source.needsType(node))
      fail('compile', `A type is needed here, and \`${node.name}\` is ${constant.value}.`, span);
    // With `if (i > 0)` somewhere, `v[i - 1]` may be right. With no test of `i`, it is the compiler's to reject.
    const literal = literalOf({ ...constant, generated: constant.generated || source.tested.has(target) }, span);
    return !argument && constant.scalar === 'int' ? loose.mark(literal) : literal;
  }

  private requested(type: Argument | undefined, span: Span): Expression | undefined {
    if (type && !this.quiet) this.work.requests.note({ itself: type.itself, nested: new Set() }, span);
    return type?.at(span);
  }

  private instance(target: Struct | Fn, use: Name, forms = new Map<Field, LayoutForm>()): Instance {
    if (!isGeneric(target) && use.template.length === 0 && forms.size === 0) return this.work.plain(target);
    const args = use.template.map((arg) => this.work.arguments.of(this.copy(arg), this.depth));
    return this.work.specialized(target, args, forms, this, this.at(use));
  }

  private call(node: Call): Expression {
    const { source, requests } = this.work;
    const target = source.targetOf(node.callee);
    if (target?.kind !== 'fn') return this.rebuild(node);
    const span = this.at(node);
    const { forms, args } = this.layouts.arguments(node, target);
    const instance = this.instance(target, node.callee, forms);
    if (instance.frame === this && isGeneric(target)) {
      const advice = 'WGSL has no recursion: change the arguments in `<>`, and end it with `@static if`.';
      fail('compile', `This specialization of \`${target.name}\` calls itself. ${advice}`, span);
    }
    const result = (instance.head as Fn | undefined)?.result;
    instance.frame.layouts.checkRanks(node, target, this);
    if (result && holds(result, (part) => part.kind === 'name' && this.work.arguments.structs.has(part.name))) {
      const role = source.resultRolls(node, target) ? { ...PLAIN, kind: 'rolled-call-result' as const } : PLAIN;
      requests.note(this.work.arguments.of(result, 0), span, role);
    }
    return callNode(nameNode(instance.name, this.at(node.callee)), args, span);
  }
}
