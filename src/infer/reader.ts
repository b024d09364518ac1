// Works out expressions as far as indices need, and notes each use of a buffer on the way.
import { scopeOf } from '../wgsl/sema/scope.ts';
import type { Semantics } from '../wgsl/sema/semantics.ts';
import { lengthOf, scalarOf } from '../wgsl/sema/types.ts';
import type { Binary, Call, Expression, Fn, Member, Module, Name, Named } from '../wgsl/syntax/ast.ts';
import { isTypeWord } from '../wgsl/syntax/words.ts';
import { accessorOf, type Buffer } from './buffers.ts';
import { ShaderFacts } from './facts.ts';
import { constant, minus, plus, runnersOf, type Poly } from './poly.ts';
import type { KnownSetting, Settings } from './settings.ts';

export interface PastedShader {
  module: Module;
  semantics: Semantics;
  buffers: Map<string, Buffer>;
  settings: Settings;
  /** The dim that stands for `arrayLength`. */
  length(): Poly;
}

/** In a buffer. `part` is less than an element. */
interface Place {
  buffer: string;
  index: Poly[] | null;
  ranked?: boolean;
  part?: boolean;
  pointer?: boolean;
}

export type SymbolicValue = KnownSetting | Place;

export abstract class Reader {
  readonly facts = new ShaderFacts();
  protected readonly values = new Map<Named, SymbolicValue>();
  /** The comparisons that check bounds, and whether each is true inside them. */
  protected readonly guards = new Map<Expression, boolean>();
  /** Every thread within bounds gets here. */
  protected certain = true;

  constructor(protected readonly shader: PastedShader) {}

  protected abstract enter(fn: Fn, args: SymbolicValue[]): SymbolicValue;

  protected targetOf(name: Name): Named | undefined {
    return scopeOf(this.shader.module).targetOf.get(name);
  }

  protected touch(value: SymbolicValue, store: boolean): void {
    if ('buffer' in value) this.facts.touch({ ...value, store, certain: store && this.certain && !value.part });
  }

  protected load(node: Expression): SymbolicValue {
    const value = this.evaluate(node);
    if (!('buffer' in value) || value.pointer) return value;
    this.touch(value, false);
    return [this.facts.runner()];
  }

  /** At least one. */
  protected lanes(node: Expression): Poly[] {
    const value = this.load(node);
    return Array.isArray(value) && value.length > 0 ? value : [this.facts.runner()];
  }

  protected evaluate(node: Expression): SymbolicValue {
    switch (node.kind) {
      case 'literal':
        return this.folded(node);
      case 'name': {
        const target = this.targetOf(node);
        const stored = !target || (target.kind === 'variable' && target.template.length > 0);
        if (stored && this.shader.buffers.has(node.name)) return { buffer: node.name, index: null };
        return (
          (target && this.values.get(target)) ??
          this.shader.settings.known.get(target ?? node.name) ??
          this.folded(node)
        );
      }
      case 'paren':
        return this.evaluate(node.inner);
      case 'unary': {
        if (node.op === '-') return this.lanes(node.operand).map((lane) => minus(constant(0), lane));
        if (node.op !== '&' && node.op !== '*') return this.lanes(node.operand).map(() => this.facts.runner());
        const value = this.evaluate(node.operand);
        return 'buffer' in value ? { ...value, pointer: node.op === '&' } : value;
      }
      case 'binary':
        return this.binary(node);
      case 'member':
        return this.member(node);
      case 'index': {
        const [object, [at]] = [this.evaluate(node.object), this.lanes(node.index)];
        if (!('buffer' in object))
          return Array.isArray(object)
            ? object.slice(this.shader.semantics.integer(node.index) ?? Infinity).slice(0, 1)
            : [];
        const { buffer, index, part } = object;
        const first = !index && !part && this.shader.buffers.get(buffer)!.count !== undefined;
        return first ? { buffer, index: [at!] } : { buffer, index, part: true };
      }
      case 'call':
        return this.call(node);
    }
  }

  private folded(node: Expression): Poly[] {
    return [this.shader.semantics.of(node).value]
      .flat()
      .slice(0, 4)
      .map((lane) => {
        const whole = ['bigint', 'number'].includes(typeof lane) && Number.isSafeInteger(Number(lane));
        return whole ? constant(Number(lane)) : this.facts.runner();
      });
  }

  private member({ object, member }: Member): SymbolicValue {
    const whole = this.evaluate(object);
    if (whole instanceof Map) return whole.get(member) ?? [];
    if (Array.isArray(whole))
      return [...member.slice(0, 4)].map((lane) => whole['xyzwrgba'.indexOf(lane) % 4] ?? this.facts.runner());
    const { buffer, index, part } = whole;
    if (index || part || this.shader.buffers.get(buffer)!.count === undefined) return { buffer, index, part: true };
    return (this.shader.settings.known.get(buffer) as Map<string, KnownSetting>).get(member) ?? { buffer, index };
  }

  private pairs(a: Poly[], b: Poly[]): [Poly, Poly][] {
    const lane = (all: Poly[], i: number): Poly => all[i] ?? all[0]!;
    return (a.length > b.length ? a : b).map((_, i) => [lane(a, i), lane(b, i)]);
  }

  private binary(node: Binary): Poly[] {
    const { op } = node;
    const pairs = this.pairs(this.lanes(node.left), this.lanes(node.right));
    if (['<', '>=', '>', '<='].includes(op)) {
      const flipped = runnersOf(pairs[0]![0]).length === 0;
      const inside = op.startsWith('<') !== flipped;
      const extra = constant(Number(op.endsWith('=') === inside));
      const checks = pairs.map(([a, b]) => this.facts.compare(flipped ? b : a, plus(flipped ? a : b, extra)));
      if (checks.every(Boolean)) this.guards.set(node, inside);
      else this.guards.delete(node);
    }
    const real = op === '/' && ['f32', 'f16'].includes(scalarOf(this.shader.semantics.type(node)) ?? '');
    return pairs.map(([a, b]) => (real ? this.facts.runner() : this.facts.operate(op, a, b)));
  }

  private call(node: Call): SymbolicValue {
    const { callee, args } = node;
    const target = this.targetOf(callee);
    if (target?.kind === 'fn')
      return this.enter(
        target,
        args.map((arg) => this.load(arg)),
      );
    if (callee.name === 'arrayLength') return [this.shader.length()];
    const accessor = target ? undefined : accessorOf(node);
    const placed = !target && args[0] && (callee.name.startsWith('atomic') || accessor?.buffer === 'layout');
    if (placed) this.touch(this.evaluate(args[0]!), accessor?.store ?? callee.name !== 'atomicLoad');
    const given = args.slice(placed ? 1 : 0).map((arg) => this.lanes(arg));
    if (accessor && !placed) {
      const index = given.slice(0, accessor.store ? -1 : undefined).map((lanes) => lanes[0]!);
      this.touch({ buffer: accessor.buffer, index, ranked: true }, accessor.store);
    }
    if (target?.kind === 'struct') return new Map(target.members.map(({ name }, i) => [name, given[i] ?? []]));
    if (isTypeWord(callee.name) || target?.kind === 'alias') {
      const [lanes, count] = [given.flat().slice(0, 4), lengthOf(this.shader.semantics.type(node)) ?? 1];
      return lanes.length === 1 ? Array<Poly>(Math.min(4, count)).fill(lanes[0]!) : lanes;
    }
    const [first = [], last = []] = [given[0], given.at(-1)];
    if (callee.name === 'max' || callee.name === 'abs')
      return first.some((lane) => runnersOf(lane).length > 0) ? first : last;
    if ((callee.name !== 'min' && callee.name !== 'clamp') || given.length < 2) return [];
    return this.pairs(first, last).map(([a, b]) => {
      const [of, most] = runnersOf(b).length > 0 ? [b, a] : [a, b];
      return this.facts.wrap(of, plus(most, constant(1)));
    });
  }
}
