// Compiles the statements of one function.
import { rootOf } from '../../wgsl/sema/effects.ts';
import { isHandle, leavesOf, scalarOf, scalarType, type Type } from '../../wgsl/sema/types.ts';
import type {
  Assign,
  Block,
  Call,
  Expression,
  Fn,
  If,
  Loop,
  Named,
  Statement,
  Variable,
} from '../../wgsl/syntax/ast.ts';
import { isShift } from '../../wgsl/syntax/operators.ts';
import { walk } from '../../wgsl/syntax/tree.ts';
import { SIGNAL } from '../program.ts';
import { Arithmetic } from './arithmetic.ts';
import type { Code } from './code.ts';
import type { Expressions } from './expressions.ts';
import type { Frame } from './frame.ts';
import { compileMark } from './marks.ts';
import { Access, store, zero } from './memory.ts';
import type { Operand, Place, Scalars, Value } from './values.ts';
import { holdsArray, numberOperand, scalarsOf, startOfRegion, ZERO } from './values.ts';

/** The variables that need an address: those that are pointed to, or indexed by a number that is not known. */
function addressedIn(fn: Fn, { source, semantics }: Frame): Set<Named | undefined> {
  const addressed = new Set<Named | undefined>();
  walk(fn.body, (node) => {
    const isDynamic = node.kind === 'index' && semantics.integer(node.index) === undefined;
    const root = (isDynamic || (node.kind === 'unary' && node.op === '&')) && rootOf(node);
    if (root) addressed.add(source.targetOf.get(root));
  });
  return addressed;
}

export class Statements {
  private readonly frame: Frame;
  private readonly code: Code;
  private readonly addressed: Set<Named | undefined>;
  /** The labels that `break` and `continue` leave. */
  private labels = { break: '', continue: '' };

  /** `give` compiles a `return` of a value. */
  constructor(
    private readonly expressions: Expressions,
    private readonly fn: Fn,
    private readonly give: (value: Value) => void,
  ) {
    this.frame = expressions.frame;
    this.code = this.frame.code;
    this.addressed = addressedIn(fn, this.frame);
  }

  block({ body }: Block): void {
    this.code.scoped(() => body.forEach((statement) => this.statement(statement)));
  }

  /** Gives a variable in memory its first value. */
  initialize(place: Place, node: Variable): Value | null {
    const value = node.init && this.expressions.value(node.init, scalarOf(place.type));
    if (value) store(this.frame, place, value, node);
    else zero(this.frame, place, node);
    return value;
  }

  private statement(node: Statement): void {
    if (node.kind === 'variable') this.declare(node);
    else this.code.scoped(() => this.execute(node));
  }

  private execute(node: Exclude<Statement, Variable>): void {
    const { frame, code } = this;
    switch (node.kind) {
      case 'block':
        return this.block(node);
      case 'assign':
        return this.assign(node);
      case 'invoke':
        return this.invoke(node.call);
      case 'if':
        return this.if(node);
      case 'switch':
        return this.switch(node);
      case 'for':
      case 'while':
      case 'loop':
        return this.loop(node);
      case 'break':
        return code.line(`if (${node.test ? this.condition(node.test).js : true}) break ${this.labels.break};`);
      case 'continue':
        return code.line(`break ${this.labels.continue};`);
      case 'return': {
        const value = node.value && this.expressions.value(node.value, scalarOf(frame.semantics.type(this.fn)));
        frame.step('return', node, () => 'return', value);
        return value ? this.give(value) : code.line('break call;');
      }
      case 'const_assert':
        return;
      default:
        return frame.source.unsupported(node);
    }
  }

  private declare(node: Variable): void {
    const { frame, code } = this;
    const { keyword, init } = node;
    // Each use of a constant has its value.
    if (keyword !== 'let' && keyword !== 'var') return;
    const written = frame.source.writtenAs(node);
    const { name } = written ?? node;
    const type = frame.semantics.type(node);
    const step = (value: Value): void => written && frame.step(keyword, node, () => name, value);
    if (type.kind === 'unknown') frame.source.unsupported(init ?? node);
    if (isHandle(type)) return void frame.names.set(node, this.expressions.value(init!));
    if (keyword === 'var' && (holdsArray(type) || this.addressed.has(node))) {
      const place = startOfRegion(frame.unit.allocate(name, type, false));
      code.scoped(() => void this.initialize(place, node));
      frame.names.set(node, place);
      return step(place);
    }
    // A pointer is an address and an end.
    const length = type.kind === 'pointer' ? 2 : holdsArray(type) ? 1 : leavesOf(type).length;
    const locals = Array.from({ length }, () => code.local());
    code.scoped(() => {
      const value = init ? this.expressions.value(init, scalarOf(type)) : null;
      const parts = value?.kind === 'place' ? [value.address, value.end] : value?.parts;
      locals.forEach((local, i) => code.assign(local, this.controlled(parts?.[i] ?? ZERO)));
      const held: Value =
        value?.kind === 'place'
          ? { ...value, address: value.address && locals[0]!, end: value.end && locals[1] }
          : scalarsOf(type, locals);
      frame.names.set(node, held);
      step(held);
    });
  }

  private controlled({ js, tag }: Operand): Operand {
    return { js, tag: this.code.joined(tag, this.code.control) };
  }

  private assign(node: Assign): void {
    const { frame, code, expressions } = this;
    const { target, op } = node;
    if (!target) {
      this.discard(node.value!);
      if (frame.source.writtenAs(node)) frame.step('statement', node, () => `_ = ${frame.siteOf(node.value!).text}`);
      return;
    }
    const reference = expressions.locate(target);
    if (reference.kind === 'place' && reference.region.frozen) frame.source.unsupported(target);
    const mode = op === '=' ? 'write' : 'update';
    const accumulates = ['+=', '-=', '|=', '^=', '++', '--'].includes(op);
    const access = reference.kind === 'place' ? new Access(frame, reference, target, mode, { accumulates }) : null;
    const value =
      op === '='
        ? expressions.value(node.value!, scalarOf(reference.type))
        : this.updated(access?.load() ?? (reference as Scalars), node);
    if (reference.kind === 'place') access!.store(value);
    else {
      // As in `v = v.yx`, a part may be wanted after it has been overwritten.
      const overwritten = new Set(reference.parts.map(({ js }) => js));
      const parts = (value as Scalars).parts.map((one) =>
        overwritten.has(one.js) ? code.compute(one.js, [one]) : one,
      );
      reference.parts.forEach((local, i) => code.assign(local, this.controlled(parts[i]!)));
      code.charge();
    }
    if (!code.traced || !frame.source.writtenAs(node)) return;
    const name = (): string => frame.siteOf(target).text;
    if (reference.kind === 'place') frame.step('assignment', node, name, value, startOfRegion(reference.region));
    else frame.step('assignment', node, name, reference, frame.names.get(frame.source.targetOf.get(rootOf(target)!)!));
  }

  private updated(old: Scalars, node: Assign): Scalars {
    const op = node.op.slice(0, -1);
    const scalar = scalarOf(old.type) ?? this.frame.source.unsupported(node);
    const right = node.value
      ? this.expressions.scalars(node.value, isShift(op) ? 'u32' : scalar)
      : scalarsOf(old.type, [numberOperand(1)]);
    return new Arithmetic(this.frame, node, scalar).operate(op, old, right, old.type);
  }

  private discard(node: Expression): void {
    const { type, value } = this.frame.semantics.of(node);
    this.frame.discarded = node;
    if (value === undefined && (type.kind !== 'unknown' || node.kind === 'call')) this.expressions.value(node);
  }

  private invoke(call: Call): void {
    const { frame, expressions } = this;
    frame.discarded = call;
    if (!compileMark(expressions, call)) expressions.call(call, frame.semantics.type(call));
    const target = frame.source.targetOf.get(call.callee);
    if (target?.kind !== 'fn' || frame.source.isHelper(target))
      frame.step('statement', call, () => frame.siteOf(call).text);
  }

  private condition(node: Expression, type: Type = scalarType('bool')): Operand {
    const { frame } = this;
    const value = this.expressions.scalars(node, scalarOf(type));
    frame.step('condition', node, () => frame.siteOf(node).text, value);
    return value.parts[0]!;
  }

  /** Compiles code that runs or not by `test`. */
  private under(test: Operand, write: () => void): void {
    const { code } = this;
    const { control } = code;
    if (code.traced) code.control = code.compute('0', [test, { js: '0', tag: control }]).tag;
    code.branch();
    write();
    code.control = control;
  }

  private if({ test, then, otherwise }: If): void {
    const { code } = this;
    const passes = this.condition(test);
    code.block(`if (${passes.js})`, () => this.under(passes, () => this.block(then)));
    if (otherwise) code.block('else', () => this.under(passes, () => this.statement(otherwise)));
    code.branch();
  }

  private switch({ value, clauses }: Statement & { kind: 'switch' }): void {
    const { frame, code, labels } = this;
    const { semantics, source } = frame;
    const isUnsigned = clauses.some(({ selectors }) =>
      selectors.some((one) => scalarOf(semantics.type(one)) === 'u32'),
    );
    const chosen = this.condition(value, scalarType(isUnsigned ? 'u32' : 'i32'));
    this.labels = { ...labels, break: `switch${frame.unit.nextId()}` };
    code.block(`${this.labels.break}: switch (${chosen.js})`, () => {
      for (const { selectors, isDefault, body } of clauses) {
        for (const selector of selectors)
          code.line(`case ${semantics.integer(selector) ?? source.unsupported(selector)}:`);
        if (isDefault) code.line('default:');
        this.under(chosen, () => this.block(body));
        code.line('break;');
      }
    });
    this.labels = labels;
    code.branch();
  }

  private loop(node: Loop): void {
    const { frame, code, labels } = this;
    const { unit, source } = frame;
    const id = unit.tables.loops.push(source.spanOf(node)) - 1;
    const last = node.body.body.at(-1);
    const body = last?.kind === 'continuing' ? node.body.body.slice(0, -1) : node.body.body;
    const update = node.kind === 'for' ? node.update : last?.kind === 'continuing' ? last.body : null;
    const test = node.kind === 'loop' ? null : node.test;
    if (node.kind === 'for' && node.init) this.statement(node.init);
    const count = code.compute('0');
    const iteration = unit.keepsPaths && frame.markPath();
    frame.pathDepth += 2;
    this.labels = { break: `loop${id}`, continue: `body${id}` };
    code.block(`loop${id}: for (;; ${count.js}++)`, () => {
      code.branch();
      if (iteration) code.line(`T.path[${iteration}] = ${count.js};`);
      const goesOn = test ? this.condition(test) : numberOperand(1);
      code.line(`if (!${goesOn.js}) break;`);
      this.under(goesOn, () => {
        code.charge();
        code.line(`if (${count.js} > T.longest) { T.longest = ${count.js}; T.loop = ${id}; }`);
        code.yield(SIGNAL.pause, '--T.iterations < 0 || M.fuel < 0');
        frame.step('iteration', node, () => counterOf(node, frame), scalarsOf(scalarType('u32'), [count]));
        code.block(`body${id}:`, () => body.forEach((statement) => this.statement(statement)));
        code.branch();
        if (update) this.statement(update);
      });
    });
    this.labels = labels;
    frame.pathDepth -= 2;
    code.branch();
  }
}

function counterOf(node: Loop, { source }: Frame): string {
  const init = node.kind === 'for' ? node.init : null;
  return init?.kind === 'variable' ? (source.writtenAs(init) ?? init).name : '';
}
