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
import type { Texture } from './textures.ts';

export interface PastedShader {
  module: Module;
  semantics: Semantics;
  buffers: Map<string, Buffer>;
  settings: Settings;
  /** The dim that stands for `arrayLength`. */
  length(): Poly;
  /** A texture's extents, outermost first, without its channels. */
  extentsOf(texture: Pick<Texture, 'axes'>): Poly[];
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

const varies = (lanes: Poly[]): boolean => lanes.some((lane) => runnersOf(lane).length > 0);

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
    if (!('buffer' in value) || value.pointer || this.shader.buffers.get(value.buffer)!.texture) return value;
    this.touch(value, false);
    return [this.facts.loaded(value.buffer)];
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
        const stored = !target || (target.kind === 'variable' && this.shader.module.declarations.includes(target));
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
        // The structs of an array in a uniform are all filled alike.
        if (object instanceof Map) return object;
        if (Array.isArray(object)) return [this.laneOf(object, this.shader.semantics.integer(node.index) ?? Infinity)];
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

  /** One value stands for all the lanes of what was loaded. */
  private laneOf(lanes: Poly[], at: number): Poly {
    return lanes[at] ?? this.facts.loaded(this.facts.originOf(lanes[0]));
  }

  private member({ object, member }: Member): SymbolicValue {
    const whole = this.evaluate(object);
    if (whole instanceof Map) return whole.get(member) ?? [];
    if (Array.isArray(whole))
      return [...member.slice(0, 4)].map((lane) => this.laneOf(whole, 'xyzwrgba'.indexOf(lane) % 4));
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

  private textureCall({ callee, args }: Call): SymbolicValue {
    const values = args.map((arg) => this.evaluate(arg));
    const at = values.findIndex((value) => 'buffer' in value && this.shader.buffers.get(value.buffer)!.texture);
    for (const value of values) if (value !== values[at]) this.touch(value, false);
    if (at < 0) return [];
    const { buffer } = values[at] as Place;
    const texture = this.shader.buffers.get(buffer)!.texture!;
    const extents = this.shader.extentsOf(texture).toReversed();
    const sides = extents.length - Number(texture.axes[0] === 'layers');
    if (callee.name === 'textureDimensions') return extents.slice(0, sides);
    if (callee.name.startsWith('textureNum'))
      return callee.name === 'textureNumLayers' ? extents.slice(sides) : [constant(1)];
    const lane = (value: SymbolicValue | undefined, i: number): Poly =>
      this.laneOf(Array.isArray(value) ? value : [], i);
    const index = extents.map((_, i) => (i < sides ? lane(values[at + 1], i) : lane(values[at + 2], 0))).reverse();
    const store = callee.name === 'textureStore';
    this.touch({ buffer, index: store || callee.name === 'textureLoad' ? index : null, ranked: true }, store);
    return [];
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
    if (!target && callee.name.startsWith('texture')) return this.textureCall(node);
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
    if (/^unpack|^extractBits|Packed$/.test(callee.name))
      this.facts.unpack(first[0], callee.name === 'unpack2x16float' ? 'halves' : 'bits');
    if (callee.name === 'dot' && first.length > 1 && first.length === last.length)
      return [
        this.pairs(first, last).reduce(
          (sum, [a, b]) => this.facts.operate('+', sum, this.facts.operate('*', a, b)),
          constant(0),
        ),
      ];
    // The choice that varies is the usual one, and the other is for an edge.
    if (callee.name === 'select') return given.slice(0, 2).find(varies) ?? [];
    if (callee.name === 'max' || callee.name === 'abs') return varies(first) ? first : last;
    if ((callee.name !== 'min' && callee.name !== 'clamp') || given.length < 2) return [];
    return this.pairs(first, last).map(([a, b]) => {
      const [of, most] = runnersOf(b).length > 0 ? [b, a] : [a, b];
      return this.facts.wrap(of, plus(most, constant(1)));
    });
  }
}
