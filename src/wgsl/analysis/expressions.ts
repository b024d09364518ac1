// The uniformity of a function's expressions, calls and assignments.
import { getOrInsert } from '../../base/maps.ts';
import { freeUses, scopeOf } from '../sema/scope.ts';
import { Semantics } from '../sema/semantics.ts';
import { pointee } from '../sema/types.ts';
import type { Assign, Binary, Call, Expression, Fn, Module, Name, Named, Variable } from '../syntax/ast.ts';
import { withoutParens } from '../syntax/tree.ts';
import { ATOMICS, resultVaries, uniformArgumentOf, type Rule } from './collectives.ts';
import { Contents, Join, type Requirement, type Source, type Vertex } from './graph.ts';
import { viewsOf, type View, type Views } from './views.ts';

/** What a function gets from its caller: the control flow, an argument, or what a pointer argument points to. */
export type Input = { kind: 'flow' } | { kind: 'argument' | 'contents'; index: number };

/** What a function gives back: its result, or what it leaves behind a pointer. */
export interface Output {
  vertex: Vertex;
  source: Source | undefined;
  shared: boolean;
  inputs: Input[];
}

/** All that a caller needs to know of a function. The specification calls these its tags. */
export interface Summary {
  required: { input: Input; requirement: Requirement; path: Vertex[] }[];
  result: Output;
  /** By parameter, for each pointer into the `function` address space. */
  stored: Map<number, Output>;
}

/** Thrown where the module breaks another rule of WGSL, so that nothing can be said of its uniformity. */
export class Invalid extends Error {}

const withAtomics = new WeakMap<Module, boolean>();

const usesAtomics = (module: Module): boolean =>
  getOrInsert(withAtomics, module, () => freeUses(module).some(({ name }) => ATOMICS.test(name.name)));

export class Expressions {
  readonly contents = new Contents();
  /** Of each `let` and parameter. For a pointer, that is its address. */
  readonly values = new Map<Named, Vertex>();
  readonly requirements: Requirement[] = [];
  /** The `shared` vertices, in the order of the code. */
  readonly sharedReads: Vertex[] = [];
  readonly views: Views;
  /** No `diagnostic` filter lifts the rule at the present point. */
  enforced = true;
  private readonly targetOf: ReadonlyMap<Name, Named>;
  private readonly semantics: Semantics;

  constructor(
    private readonly module: Module,
    private readonly rule: Rule,
    private readonly summaries: ReadonlyMap<Fn, Summary>,
  ) {
    this.views = viewsOf(module);
    this.semantics = new Semantics(module);
    this.targetOf = scopeOf(module).targetOf;
  }

  value(node: Expression, flow: Vertex): Vertex {
    const value: Vertex = { needs: [flow] };
    this.read(node, flow, value);
    return value;
  }

  /** The control flow of the code that `node` decides on. */
  branch(node: Expression, flow: Vertex): Vertex {
    return { needs: [flow, this.value(node, flow)], flow: true, condition: node };
  }

  declare(variable: Variable, flow: Vertex): void {
    const { keyword, init } = variable;
    if (keyword === 'var') this.contents.set(variable, init ? this.value(init, flow) : { needs: [flow] });
    else if (keyword === 'let' && init) this.values.set(variable, this.value(init, flow));
  }

  assign({ target, op, value }: Assign, flow: Vertex): void {
    const stored: Vertex = { needs: [flow] };
    const view = target && this.views.of(target);
    if (target && !view) throw new Invalid();
    if (view) {
      this.evaluate(target, flow, stored);
      if (op !== '=' || (view.partial && !this.isWholeSwizzle(target))) stored.needs.push(this.load(view, target));
    }
    if (value) this.read(value, flow, stored);
    if (view?.space === 'function') this.contents.set(view.root, stored);
  }

  /** One that names every component of a variable replaces all of it. */
  private isWholeSwizzle(target: Expression): boolean {
    const swizzle = withoutParens(target);
    if (swizzle.kind !== 'member' || !/^[xyzwrgba]{2,4}$/.test(swizzle.member)) return false;
    const type = pointee(this.semantics.type(swizzle.object));
    if (type.kind !== 'vector' || type.size !== swizzle.member.length) return false;
    return !this.views.of(swizzle.object)!.partial || this.isWholeSwizzle(swizzle.object);
  }

  /** Adds what the value of `node` depends on to `into`. */
  private read(node: Expression, flow: Vertex, into: Vertex): void {
    // An index comes first, since it may call a function that stores to the variable.
    this.evaluate(node, flow, into);
    const view = this.views.of(node);
    if (view && !view.pointer) into.needs.push(this.load(view, node));
  }

  /**
   * Dawn 0.6 accepts two things that the specification does not, and shaders written for it must run. It takes a load
   * straight through `bufferView` as uniform, and leaves one through a copy of a parameter for the callers to answer for.
   */
  private load({ root, space, writable, through }: View, node: Expression): Vertex {
    if (!writable || through === 'call') return { needs: [] };
    const isCopy = root.kind === 'field' && through === 'let';
    if (space !== 'function' && !isCopy) {
      // The graph does not follow what a private variable holds.
      const shared = space !== 'private' || usesAtomics(this.module);
      return this.noted({ needs: [], source: { kind: 'memory', node, root, space }, shared });
    }
    const held = this.contents.get(root);
    if (!held) throw new Invalid();
    return held;
  }

  private noted(read: Vertex): Vertex {
    if (read.shared) this.sharedReads.push(read);
    return read;
  }

  /** As `read`, but of a memory view it takes only the address. */
  private evaluate(node: Expression, flow: Vertex, into: Vertex): void {
    switch (node.kind) {
      case 'literal':
        return;
      case 'name': {
        const target = this.targetOf.get(node);
        if (!target) throw new Invalid();
        const value = this.values.get(target);
        if (value) into.needs.push(value);
        return;
      }
      case 'paren':
        return this.evaluate(node.inner, flow, into);
      case 'unary':
        if (node.op === '&' || node.op === '*') return this.evaluate(node.operand, flow, into);
        return this.read(node.operand, flow, into);
      case 'member':
        return this.evaluate(node.object, flow, into);
      case 'index':
        this.evaluate(node.object, flow, into);
        return this.read(node.index, flow, into);
      case 'binary':
        if (node.op === '&&' || node.op === '||') return this.shortCircuit(node, flow, into);
        this.read(node.left, flow, into);
        return this.read(node.right, flow, into);
      case 'call': {
        const target = this.targetOf.get(node.callee);
        if (target?.kind === 'fn') return this.callFunction(node, target, flow, into);
        const args = node.args.map((arg) => this.value(arg, flow));
        for (const arg of args) into.needs.push(arg);
        if (!target) this.callBuiltin(node, args, flow, into);
      }
    }
  }

  private shortCircuit({ left, right }: Binary, flow: Vertex, into: Vertex): void {
    const decided = this.branch(left, flow);
    into.needs.push(decided.needs[1]!);
    // A call on the right may store through a pointer, or may not be made.
    const after = new Join(this.contents);
    after.arrive();
    this.read(right, decided, into);
    after.arrive();
    after.resume();
  }

  private callBuiltin(builtin: Call, args: Vertex[], flow: Vertex, into: Vertex): void {
    const { name } = builtin.callee;
    const shared = ATOMICS.test(name) || (name === 'textureLoad' && this.isWritableTexture(builtin.args[0]));
    if (shared || resultVaries(name, this.rule.scope))
      into.needs.push(this.noted({ needs: [], source: { kind: 'result', node: builtin.callee }, shared }));
    if (name === 'workgroupUniformLoad') into.needs.push(this.noted({ needs: [], shared: true }));
    if (!this.enforced || !this.rule.calls.test(name)) return;
    this.requirements.push({ vertex: flow, builtin });
    const index = uniformArgumentOf(name);
    if (index !== undefined && args[index])
      this.requirements.push({ vertex: args[index], builtin, argument: builtin.args[index] });
  }

  private isWritableTexture(node: Expression | null | undefined): boolean {
    while (node) {
      const name = withoutParens(node);
      const target = name.kind === 'name' ? this.targetOf.get(name) : undefined;
      if (target?.kind !== 'variable' && target?.kind !== 'field') break;
      if (target.type) {
        const access = this.views.unaliased(target.type).template[1];
        return access?.kind === 'name' && access.name === 'read_write';
      }
      node = target.kind === 'variable' && target.keyword === 'let' ? target.init : null;
    }
    return false;
  }

  private callFunction(call: Call, callee: Fn, flow: Vertex, into: Vertex): void {
    const summary = this.summaries.get(callee);
    if (!summary || call.args.length !== callee.params.length) throw new Invalid();
    const args = call.args.map((arg) => {
      const argument = this.value(arg, flow);
      const view = this.views.of(arg);
      const contents: Vertex = { needs: [argument] };
      // The callee's parameter is a copy of the pointer, as a `let` is.
      if (view?.pointer) contents.needs.push(this.load({ ...view, through: 'let' }, arg));
      return { argument, contents, view };
    });
    const given = (input: Input): Vertex => (input.kind === 'flow' ? flow : args[input.index]![input.kind]);
    const taken = ({ vertex, source, shared, inputs }: Output): Vertex =>
      this.noted({ needs: [flow, ...inputs.map(given)], source, shared, inner: vertex });
    for (const { input, requirement, path } of summary.required)
      this.requirements.push({ ...requirement, vertex: given(input), through: { call, requirement, path } });
    into.needs.push(taken(summary.result));
    for (const [index, output] of summary.stored) {
      const { view, argument } = args[index]!;
      if (!view?.pointer || view.space !== 'function') throw new Invalid();
      const stored = taken(output);
      // The rest of the variable is as the last argument left it.
      if (view.partial) stored.needs.push(argument, this.load(view, call.args[index]!));
      this.contents.set(view.root, stored);
    }
  }
}
