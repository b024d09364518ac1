// Goes through an entry point once, with its calls written out, taking every branch and one iteration of every loop.
import type { Block, Expression, Field, Fn, For, If, Node, Statement } from '../wgsl/syntax/ast.ts';
import { attributeOf, eachChild, holds, withoutParens } from '../wgsl/syntax/tree.ts';
import { GROUP, LANE, THREAD, type ShaderFacts } from './facts.ts';
import { atom, constant, numberOf, plus, polyKey, positive, runnersOf, times } from './poly.ts';
import { Reader, type PastedShader, type SymbolicValue } from './reader.ts';
import type { KnownSetting } from './settings.ts';

/** Deeper calls are not followed, which keeps the stack small. */
const MAX_CALL_DEPTH = 12;

const jumps = (block: Block | If | null): boolean =>
  block !== null && holds(block, ({ kind }) => kind === 'return' || kind === 'continue' || kind === 'break');

/** Of `i += 4`, or `i = i + 4`. */
function stepOf({ op, value }: Extract<Statement, { kind: 'assign' }>): { op: string; by: Expression } | undefined {
  if (op !== '=') return value ? { op: op.slice(0, -1), by: value } : undefined;
  return value?.kind === 'binary' ? { op: value.op, by: value.right } : undefined;
}

class Tracer extends Reader {
  private readonly calls: { fn: Fn; result: SymbolicValue }[] = [];

  trace(entry: Fn): ShaderFacts {
    const { args = [] } = attributeOf(entry, 'workgroup_size') ?? {};
    this.facts.size = [0, 1, 2].map((axis) => {
      const size = args[axis] && this.lanes(args[axis])[0];
      return size && size.size > 0 && runnersOf(size).length === 0 ? size : constant(1);
    });
    this.facts.size.forEach((below, axis) => this.facts.limits.push({ of: atom(LANE[axis]!), below }));
    this.enter(
      entry,
      entry.params.map((param) => this.builtin(param)),
    );
    return this.facts;
  }

  private builtin(param: Field, nested = false): KnownSetting {
    const struct = this.targetOf(param.type);
    if (struct?.kind === 'struct' && !nested)
      return new Map(struct.members.map((member) => [member.name, this.builtin(member, true)]));
    const [word] = attributeOf(param, 'builtin')?.args ?? [];
    const [x, y, z] = this.facts.size;
    switch (word?.kind === 'name' && word.name) {
      case 'global_invocation_id':
        return THREAD.map(atom);
      case 'workgroup_id':
        return GROUP.map(atom);
      case 'local_invocation_id':
        return LANE.map(atom);
      case 'local_invocation_index':
        return [numberOf(times(y!, z!)) === 1 ? atom(LANE[0]!) : this.facts.runner(times(x!, times(y!, z!)))];
      // It folds a large launch into one index. With it as 0, the axes that it multiplies go unused, and get one workgroup.
      case 'num_workgroups':
        return THREAD.map(() => constant(0));
      default:
        return [this.facts.runner()];
    }
  }

  protected enter(fn: Fn, args: SymbolicValue[]): SymbolicValue {
    if (this.calls.length > MAX_CALL_DEPTH || this.calls.some((call) => call.fn === fn)) return [];
    fn.params.forEach((param, i) => this.values.set(param, args[i] ?? []));
    const { certain } = this;
    this.calls.push({ fn, result: [] });
    this.run(fn.body);
    this.certain = certain;
    return this.calls.pop()!.result;
  }

  private run(node: Statement | null): void {
    if (!node) return;
    switch (node.kind) {
      case 'const_assert':
        return;
      case 'block':
        return node.body.forEach((statement) => this.run(statement));
      case 'variable':
        return void this.values.set(node, node.init ? this.load(node.init) : []);
      case 'assign': {
        const value = node.value ? this.load(node.value) : [];
        if (!node.target) return;
        const place = this.evaluate(node.target);
        if (node.op !== '=') this.touch(place, false);
        this.touch(place, true);
        // A variable that is stepped keeps its first value, which says most about it.
        const target =
          node.op === '=' && node.target.kind === 'name' && !('buffer' in place) && this.targetOf(node.target);
        const unset = Array.isArray(place) && place.every((lane) => numberOf(lane) !== undefined);
        if (target && unset) this.values.set(target, value);
        return;
      }
      case 'invoke':
        return void this.evaluate(node.call);
      case 'return':
        if (node.value) this.calls.at(-1)!.result = this.load(node.value);
        return;
      case 'if':
        return this.branch(node);
      case 'for':
        return this.loop(node);
      default: {
        const { certain } = this;
        const visit = (child: Node): void => {
          this.certain = false;
          if (child.kind === 'block') this.run(child);
          else if (child.kind === 'clause') this.run(child.body);
          else if (child.kind !== 'attribute') this.load(child as Expression);
        };
        eachChild(node, visit);
        this.certain = certain && !holds(node, ({ kind }) => kind === 'return');
      }
    }
  }

  /** Whether, for a thread within bounds, `test` comes to `inside`. Or for one thread of each workgroup. */
  private isGuard(written: Expression, inside: boolean): boolean {
    const test = withoutParens(written);
    if (test.kind === 'unary') return this.isGuard(test.operand, !inside);
    if (test.kind === 'call') return test.args.length === 1 && this.isGuard(test.args[0]!, inside);
    if (test.kind !== 'binary') return false;
    if (test.op === '&&' || test.op === '||') return [test.left, test.right].every((one) => this.isGuard(one, inside));
    if (test.op !== (inside ? '==' : '!=')) return this.guards.get(test) === inside;
    if (holds(test.left, ({ kind }) => kind === 'call')) return false;
    const [lane] = this.lanes(test.left);
    return this.shader.semantics.integer(test.right) === 0 && lane!.size === 1 && LANE.some((one) => lane!.has(one));
  }

  private branch({ test, then, otherwise }: If): void {
    this.load(test);
    const { certain } = this;
    const [inside, outside] = [this.isGuard(test, true), this.isGuard(test, false)];
    this.certain = certain && inside;
    this.run(then);
    this.certain = certain && outside;
    this.run(otherwise);
    this.certain = certain && (outside || !jumps(then)) && (inside || !jumps(otherwise));
  }

  private loop({ init, test, update, body }: For): void {
    this.run(init);
    const { certain } = this;
    const step = update?.kind === 'assign' && init?.kind === 'variable' ? stepOf(update) : undefined;
    const first = init?.kind === 'variable' ? this.values.get(init) : undefined;
    // A tree reduction halves its count down to 1.
    if ((step?.op === '>>' || step?.op === '/') && Array.isArray(first) && first[0]?.size === 1)
      this.facts.assumptions.push({ kind: 'power of two', value: first[0] });
    const counts = test?.kind === 'binary' && ['<', '<='].includes(test.op) && test.left.kind === 'name';
    if (init?.kind === 'variable' && counts && this.targetOf(test.left) === init) {
      const [start] = this.lanes(test.left);
      const end = plus(this.lanes(test.right)[0]!, constant(Number(test.op === '<=')));
      // A loop that strides over the launch is bounded as a thread would be.
      const axis = THREAD.findIndex((thread) => start!.has(thread));
      if (axis >= 0) {
        this.facts.compare(start!, end);
        const by =
          start!.size === 1 && start!.get(THREAD[axis]!) === 1 && step?.op === '+' ? this.lanes(step.by)[0] : undefined;
        if (by && numberOf(by) !== 1 && polyKey(by) === polyKey(this.facts.size[axis]!)) this.facts.single.add(axis);
      } else if (runnersOf(end).length === 0 && positive(end).size > 0) {
        const below = positive(end);
        const runner = this.facts.runner(below);
        const counter = runnersOf(runner)[0]!;
        this.values.set(init, [runner]);
        if (step?.op === '+' && start!.size === 0)
          this.facts.strides.push({ counter, below, by: this.lanes(step.by)[0]! });
        const every = start!.size === 0 && update?.kind === 'assign' && update.op === '++';
        if (every && end.size === below.size) this.facts.counters.add(counter);
      } else this.values.set(init, [plus(start!, this.facts.runner())]);
    } else {
      if (test) this.load(test);
      if (init?.kind === 'variable') this.values.set(init, [this.facts.runner()]);
      this.certain = false;
    }
    this.run(body);
    if (update?.kind === 'assign' && update.value) this.load(update.value);
    this.certain = certain && !holds(body, ({ kind }) => kind === 'return');
  }
}

export const trace = (shader: PastedShader, entry: Fn): ShaderFacts => new Tracer(shader).trace(entry);
