// What one entry point shows of its buffers and its launch, and the arithmetic that finds it out.
import {
  atom,
  atomsOf,
  constant,
  divided,
  factorOf,
  minus,
  moving,
  numberOf,
  plus,
  polyKey,
  positive,
  runnersOf,
  textOf,
  times,
  type Poly,
} from './poly.ts';

export interface BufferTouch {
  buffer: string;
  /** One flat index, or the coordinates given to an accessor. Null where there is none to go by. */
  index: Poly[] | null;
  /** `index` holds coordinates, so the buffer has that rank. */
  ranked?: boolean;
  store: boolean;
  /** A store of a whole element, which only checks of bounds can keep a thread from. */
  certain: boolean;
}

interface Limit {
  of: Poly;
  below: Poly;
}

/** What a shader takes for granted of its sizes. Neither side has a runner. */
export type Assumption =
  | { kind: 'multiple'; value: Poly; of: Poly }
  | { kind: 'at least'; value: Poly; of: Poly }
  | { kind: 'power of two'; value: Poly };

export const THREAD = ['@thread.x', '@thread.y', '@thread.z'];
export const GROUP = ['@group.x', '@group.y', '@group.z'];
export const LANE = ['@lane.x', '@lane.y', '@lane.z'];

/** A larger expression is no index that a shape explains, and products of them grow without end. */
const MAX_TEXT = 400;

/** A comparison with a smaller number is about an edge, and not about a size. */
const LEAST_SIZE = 8;

export class ShaderFacts {
  readonly touches: BufferTouch[] = [];
  readonly limits: Limit[] = [];
  /** What is taken modulo a size, or clamped to it. */
  readonly wraps: Limit[] = [];
  readonly quotients: { runner: string; of: Poly; by: Poly }[] = [];
  /** The counters that take every value below their limit. */
  readonly counters = new Set<string>();
  /** Loops that go up to `below` in steps of `by`. */
  readonly strides: { counter: string; below: Poly; by: Poly }[] = [];
  /** Each `a ^ by`, by which a thread of a butterfly finds its partner. */
  readonly partners: { runner: string; by: Poly }[] = [];
  readonly assumptions: Assumption[] = [];
  /** The settings that are tested for being 1. */
  readonly flags = new Set<string>();
  /** The buffer that a runner was loaded from. */
  readonly origins = new Map<string, string>();
  /** The buffers whose words the shader takes apart: into two f16, or into other bits. */
  readonly packed = new Map<string, 'halves' | 'bits'>();
  /** The axes along which a loop steps a global id by one workgroup, which is right only if there is just one. */
  readonly single = new Set<number>();
  size: Poly[] = [];
  private runners = 0;

  /** A new runner, of which at most its limit is known. */
  runner(below?: Poly): Poly {
    const of = atom(`@${this.runners++}`);
    if (below) this.limits.push({ of, below });
    return of;
  }

  /** The buffer of which `value` is just an element. */
  originOf(value: Poly | undefined): string | undefined {
    return value?.size === 1 ? this.origins.get(textOf(value)) : undefined;
  }

  loaded(buffer: string | undefined): Poly {
    const value = this.runner();
    if (buffer !== undefined) this.origins.set(textOf(value), buffer);
    return value;
  }

  unpack(word: Poly | undefined, into: 'halves' | 'bits'): void {
    const buffer = this.originOf(word);
    if (buffer !== undefined && this.packed.get(buffer) !== 'bits') this.packed.set(buffer, into);
  }

  touch(touch: BufferTouch): void {
    this.touches.push({ ...touch, index: touch.index && touch.index.map((one) => this.global(one)) });
  }

  /** Notes a test of `of < below`. True if it is a plain check of bounds. */
  compare(of: Poly, below: Poly): boolean {
    const size = positive(below);
    if (runnersOf(of).length === 0 || runnersOf(below).length > 0) return false;
    if ((numberOf(size) ?? LEAST_SIZE) < LEAST_SIZE) return false;
    this.limits.push({ of: moving(this.global(of)), below: size });
    return of.size === moving(of).size && size.size === below.size;
  }

  /** `of`, brought below `size`. */
  wrap(of: Poly, size: Poly): Poly {
    if (runnersOf(size).length > 0 || size.size === 0 || size.size !== positive(size).size) return this.runner();
    this.wraps.push({ of: moving(this.global(of)), below: size });
    return this.runner(size);
  }

  operate(op: string, a: Poly, b: Poly): Poly {
    const shift = numberOf(b);
    if (op === '>>' && (shift ?? Infinity) >= 8) this.unpack(a, 'bits');
    if ((op === '<<' || op === '>>') && shift !== undefined && shift >= 0 && shift < 32)
      return this.operate(op === '<<' ? '*' : '/', a, constant(2 ** shift));
    if (op === '%') return this.wrap(a, b);
    if (op === '&' && shift !== undefined) return this.runner(constant(shift + 1));
    if (op === '&' && runnersOf(b).length === 0 && b.get('') === -1)
      this.assumptions.push({ kind: 'power of two', value: plus(b, constant(1)) });
    if (op === '^' && runnersOf(b).length === 0) {
      const partner = this.runner();
      this.partners.push({ runner: runnersOf(partner)[0]!, by: b });
      return partner;
    }
    if ((op === '==' || op === '!=') && shift === 1 && runnersOf(a).length === 0) this.flags.add(textOf(a));
    const apply = { '+': plus, '-': minus, '*': times, '/': this.divide }[op];
    const result = apply?.(a, b);
    const small = result && polyKey(result).length <= MAX_TEXT && [...result.values()].every(Number.isSafeInteger);
    return small ? result : this.runner();
  }

  private readonly divide = (of: Poly, by: Poly): Poly => {
    if (runnersOf(by).length > 0 || by.size === 0) return this.runner();
    if (numberOf(by) === undefined) this.assumptions.push({ kind: 'at least', value: by, of: constant(1) });
    if (runnersOf(of).length === 0) {
      // `n / 4` drops a remainder, where `(n + 3) / 4` allows for one.
      if (of.size === 1) this.assumptions.push({ kind: 'multiple', value: of, of: by });
      return divided(of, by, 'floor');
    }
    const quotient = this.runner();
    this.quotients.push({ runner: runnersOf(quotient)[0]!, of: moving(this.global(of)), by });
    return quotient;
  };

  /** Every name and runner that an index or a limit depends on. */
  atoms(): Set<string> {
    const limits = [...this.limits, ...this.wraps].flatMap(({ of, below }) => [of, below]);
    const polys = [
      ...this.touches.flatMap(({ index }) => index ?? []),
      ...limits,
      ...this.quotients.map(({ of }) => of),
    ];
    return new Set(polys.flatMap((poly) => [...poly.keys()].flatMap(atomsOf)));
  }

  /** With `workgroup_id * size + local_invocation_id` as the `global_invocation_id` that it is. */
  private global(poly: Poly): Poly {
    return this.size.reduce((now, size, axis) => {
      const [group, lane] = [GROUP[axis]!, LANE[axis]!];
      const stride = factorOf(now, lane);
      if (stride.size === 0 || polyKey(factorOf(now, group)) !== polyKey(times(stride, size))) return now;
      return plus(now, times(stride, minus(atom(THREAD[axis]!), plus(times(atom(group), size), atom(lane)))));
    }, poly);
  }
}
