// Builds the uniformity graph of one function, statement by statement.
import { scopeOf } from '../sema/scope.ts';
import type { Attribute, Block, Field, Fn, Loop, Module, Named, Statement } from '../syntax/ast.ts';
import { attributeOf, nodesIn } from '../syntax/tree.ts';
import { inputVaries, type Rule } from './collectives.ts';
import { Expressions, Invalid, type Input, type Summary } from './expressions.ts';
import { Join, type Requirement, type Source, type Vertex } from './graph.ts';

/** The ways in which a statement can end, which WGSL calls its behaviour, each jump with a statement that makes it. */
interface Ending {
  next: boolean;
  break?: Statement;
  continue?: Statement;
  return?: Statement;
  /** The control flow after it. */
  flow: Vertex;
}

export interface LoopFacts {
  /** The control flow at the top of each iteration. */
  head: Vertex;
  /** Nothing but a `return` ends it. */
  onlyReturns: boolean;
  /** What it reads that another thread may change. */
  sharedReads: Vertex[];
}

export interface FunctionGraph {
  inputs: Map<Vertex, Input>;
  requirements: Requirement[];
  result: Vertex;
  /** By parameter: what a pointer into the `function` address space points to when the function returns. */
  stored: Map<number, Vertex>;
  /** The loops that can be reached, and can come to a second iteration. */
  loops: Map<Loop, LoopFacts>;
}

/** Where a `break` and a `continue` lead. */
interface Targets {
  break?: Join;
  continue?: Join;
}

/** How the branches of one statement end, taken together. */
function either(endings: Ending[], flow: Vertex): Ending {
  const all: Ending = { next: false, flow };
  for (const ending of endings) {
    all.next ||= ending.next;
    all.break ??= ending.break;
    all.continue ??= ending.continue;
    all.return ??= ending.return;
  }
  return all;
}

/** Threads meet again after a statement only if none can have jumped out of it. */
function reconverged(ending: Ending, branches: Ending[]): Ending {
  const jump = ending.return ?? ending.break ?? ending.continue;
  return jump ? { ...ending, flow: { needs: branches.map(({ flow }) => flow), flow: true, jump } } : ending;
}

class Builder {
  readonly graph: FunctionGraph;
  private readonly expressions: Expressions;

  constructor(
    private readonly fn: Fn,
    private readonly module: Module,
    private readonly rule: Rule,
    summaries: ReadonlyMap<Fn, Summary>,
  ) {
    this.expressions = new Expressions(module, rule, summaries);
    const { requirements } = this.expressions;
    this.graph = { inputs: new Map(), requirements, result: { needs: [] }, stored: new Map(), loops: new Map() };
  }

  build(): FunctionGraph {
    const { fn, graph, expressions } = this;
    const input = (what: Input, more?: Partial<Vertex>): Vertex => {
      const vertex = { needs: [], ...more };
      graph.inputs.set(vertex, what);
      return vertex;
    };
    const isEntry = attributeOf(fn, 'compute');
    fn.params.forEach((param, index) => {
      expressions.values.set(param, input({ kind: 'argument', index }, isEntry && { source: this.sourceOf(param) }));
      const view = expressions.views.of(param);
      if (view) expressions.contents.set(param, input({ kind: 'contents', index }));
      if (view?.space === 'function') graph.stored.set(index, { needs: [] });
    });
    for (const { keyword, words } of this.module.directives) if (keyword === 'diagnostic') this.filter(words);
    const start = input({ kind: 'flow' }, { flow: true });
    if (this.filtered(fn.attributes, () => this.statement(fn.body, start, {})).next) this.leave();
    return graph;
  }

  /** A struct of built-in values is uniform only if all of them are. */
  private sourceOf(param: Field): Source | undefined {
    const struct = scopeOf(this.module).targetOf.get(this.expressions.views.unaliased(param.type));
    for (const field of struct?.kind === 'struct' ? struct.members : [param]) {
      const word = attributeOf(field, 'builtin')?.args[0];
      if (word?.kind !== 'name') throw new Invalid();
      if (inputVaries(word.name, this.rule.scope)) return { kind: 'input', node: param, builtin: word.name };
    }
    return undefined;
  }

  private filter([severity, name]: (string | undefined)[]): void {
    if (name && name === this.rule.filter) this.expressions.enforced = severity === 'error';
  }

  private filtered(attributes: Attribute[], work: () => Ending): Ending {
    const { enforced } = this.expressions;
    for (const { name, args } of attributes)
      if (name === 'diagnostic') this.filter(args.map((arg) => (arg.kind === 'name' ? arg.name : undefined)));
    const ending = work();
    this.expressions.enforced = enforced;
    return ending;
  }

  private leave(): void {
    for (const [index, stored] of this.graph.stored)
      stored.needs.push(this.expressions.contents.get(this.fn.params[index]!)!);
  }

  private statement(node: Statement, flow: Vertex, targets: Targets): Ending {
    if (!('attributes' in node) || node.attributes.length === 0) return this.unfiltered(node, flow, targets);
    return this.filtered(node.attributes, () => this.unfiltered(node, flow, targets));
  }

  private unfiltered(node: Statement, flow: Vertex, targets: Targets): Ending {
    const { expressions } = this;
    switch (node.kind) {
      case 'block': {
        const ending = this.sequence(node.body, flow, targets);
        this.forget(node.body);
        return ending;
      }
      case 'if': {
        const branches = [node.then, node.otherwise];
        const endings = this.branches(branches, expressions.branch(node.test, flow), targets, false);
        return reconverged(either(endings, flow), endings);
      }
      case 'switch': {
        const decided = expressions.branch(node.value, flow);
        return this.filtered(node.bodyAttributes, () => {
          const bodies = node.clauses.map(({ body }) => body);
          const endings = this.branches(bodies, decided, targets, true);
          const all = either(endings, flow);
          return reconverged({ ...all, next: all.next || !!all.break, break: undefined }, endings);
        });
      }
      case 'for':
      case 'while':
      case 'loop':
        return this.loop(node, flow);
      case 'break':
      case 'continue': {
        const target = targets[node.kind];
        if (!target) throw new Invalid();
        const test = node.kind === 'break' && node.test;
        if (test) flow = { needs: [expressions.branch(test, flow)], flow: true, jump: node };
        target.arrive();
        return { next: !!test, [node.kind]: node, flow };
      }
      case 'return':
        if (node.value) this.graph.result.needs.push(expressions.value(node.value, flow));
        this.leave();
        return { next: false, return: node, flow };
      case 'variable':
        expressions.declare(node, flow);
        break;
      case 'assign':
        expressions.assign(node, flow);
        break;
      case 'invoke':
        expressions.value(node.call, flow);
        break;
      case 'const_assert':
      case 'discard':
        break;
      case 'continuing':
        throw new Invalid();
    }
    return { next: true, flow };
  }

  /** What cannot be reached takes no part. */
  private sequence(body: Statement[], flow: Vertex, targets: Targets): Ending {
    let all: Ending = { next: true, flow };
    for (const node of body) {
      const ending = this.statement(node, all.flow, targets);
      all = { ...either([all, ending], ending.flow), next: ending.next };
      if (!all.next) break;
    }
    return all;
  }

  private forget(body: (Statement | null)[]): void {
    for (const node of body) if (node?.kind === 'variable') this.expressions.contents.forget(node);
  }

  private branches(bodies: (Statement | null)[], flow: Vertex, outer: Targets, takesBreak: boolean): Ending[] {
    const { contents } = this.expressions;
    const after = new Join(contents);
    const targets = takesBreak ? { ...outer, break: after } : outer;
    const endings = bodies.map((body): Ending => {
      const mark = contents.mark();
      const ending = body ? this.statement(body, flow, targets) : { next: true, flow };
      if (ending.next) after.arrive();
      contents.restore(mark);
      return ending;
    });
    after.resume();
    return endings;
  }

  /** Gives each variable that the loop names a vertex for its value at the top of an iteration. */
  private carried(loop: Loop): Map<Named, Vertex> {
    const { contents, views } = this.expressions;
    const carried = new Map<Named, Vertex>();
    for (const name of nodesIn(loop, 'name')) {
      const root = views.of(name)?.root;
      const before = root && !carried.has(root) && contents.get(root);
      if (!before) continue;
      carried.set(root, { needs: [before] });
      contents.set(root, carried.get(root)!);
    }
    return carried;
  }

  private loop(loop: Loop, before: Vertex): Ending {
    const { expressions } = this;
    const { contents } = expressions;
    const init = loop.kind === 'for' ? loop.init : null;
    if (init) this.statement(init, before, {});
    const carried = this.carried(loop);
    const earlierReads = expressions.sharedReads.length;
    const head: Vertex = { needs: [before], flow: true };
    const after = new Join(contents);
    const test = loop.kind !== 'loop' && loop.test;
    const top = test ? expressions.branch(test, head) : head;
    if (test) after.arrive();

    const { body, continuing } = partsOf(loop);
    let repeats = false;
    const round = this.filtered(loop.body.attributes, () => {
      const bottom = new Join(contents);
      const first = this.sequence(body, top, { break: after, continue: bottom });
      repeats = first.next || !!first.continue;
      if (!repeats) return first;
      if (first.next) bottom.arrive();
      bottom.resume();
      // The update of a `for` is outside its body, and so outside the body's filter.
      if (loop.kind !== 'loop' || !continuing) return first;
      const second = this.statement(continuing, first.flow, { break: after });
      return either([first, second], second.flow);
    });
    if (repeats) {
      if (loop.kind === 'for' && loop.update) this.statement(loop.update, round.flow, {});
      head.needs.push(round.flow);
      for (const [variable, value] of carried) value.needs.push(contents.get(variable)!);
    }
    this.forget([init, ...body]);
    after.resume();

    const next = !!test || !!round.break;
    const sharedReads = expressions.sharedReads.slice(earlierReads);
    if (repeats) this.graph.loops.set(loop, { head, onlyReturns: !next, sharedReads });
    if (!round.return) return { next, flow: before };
    return {
      next,
      return: round.return,
      flow: { needs: [repeats ? head : round.flow], flow: true, jump: round.return },
    };
  }
}

function partsOf({ body: { body } }: Loop): { body: Statement[]; continuing: Block | null } {
  const last = body.at(-1);
  return last?.kind === 'continuing' ? { body: body.slice(0, -1), continuing: last.body } : { body, continuing: null };
}

/** `summaries` has those of the functions that it calls. */
export function graphOf(fn: Fn, module: Module, rule: Rule, summaries: ReadonlyMap<Fn, Summary>): FunctionGraph {
  return new Builder(fn, module, rule, summaries).build();
}
