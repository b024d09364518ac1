// From what an entry point shows to shapes and a launch. In `a[row * K + k]` the stride `K` is the extent of the inner
// axis, and a test of `row < M` gives that of the outer one, and with it the threads that are needed.
import { GROUP, LANE, THREAD, type Assumption, type BufferTouch, type ShaderFacts } from './facts.ts';
import { axisOf, guess, isCount } from './guess.ts';
import {
  atom,
  atomsOf,
  constant,
  divided,
  factorOf,
  isRunner,
  minus,
  moving,
  numberOf,
  over,
  plus,
  polyKey,
  polyValue,
  positive,
  runnersOf,
  times,
  type Poly,
} from './poly.ts';
import type { PastedShader } from './reader.ts';

export interface InferredLaunch {
  unit: 'threads' | 'workgroups';
  counts: Poly[];
  /** By axis: nothing in the code bounds it. */
  guessed: boolean[];
}

/** An axis of an index. The outermost has no `extent` of its own. */
interface Axis {
  coordinate: Poly;
  extent?: Poly;
}

const launched = (poly: Poly): string[] => runnersOf(poly).filter((one) => [...THREAD, ...GROUP].includes(one));
export const roughSize = (poly: Poly): number => polyValue(poly, (name) => guess(name, true) || 32);

export class Extents {
  private readonly limits = new Map<string, Poly>();
  /** Keys with limits that disagree. */
  private readonly doubtful = new Set<string>();
  private readonly used: Set<string>;
  private readonly guessed = new Set<number>();

  /** `shaped` has the buffers whose shapes are settled. `dim` gives the dim of that name, made if need be. */
  constructor(
    private readonly facts: ShaderFacts,
    private readonly shader: PastedShader,
    shaped: ReadonlyMap<string, Poly[]>,
    private readonly dim: (name: string) => Poly,
  ) {
    this.used = facts.atoms();
    for (const { of, below } of facts.limits) {
      const other = this.limits.get(polyKey(of));
      if (other && polyKey(other) !== polyKey(below)) this.doubtful.add(polyKey(of));
      if (!other || roughSize(below) > roughSize(other)) this.limits.set(polyKey(of), below);
    }
    for (const { of, below } of facts.limits) this.imply(of, this.limits.get(polyKey(of)) ?? below);
    // A texture that is stored to says most about the launch.
    const storesTexels = ({ buffer, store }: BufferTouch): number =>
      Number(store && !!shader.buffers.get(buffer)!.texture);
    for (const touch of facts.touches.toSorted((a, b) => storesTexels(b) - storesTexels(a))) {
      const axes = this.axesOf(touch) ?? [];
      const { buffer } = touch;
      if (shader.buffers.get(buffer)!.texture) {
        axes.forEach(({ coordinate }, i) => this.imply(coordinate, shaped.get(buffer)![i]!));
        continue;
      }
      for (const { coordinate, extent } of axes) if (extent) this.imply(coordinate, extent);
      const inner = axes.reduce((all, { extent }) => times(all, extent ?? constant(1)), constant(1));
      const outer = shaped.has(buffer) && over(shaped.get(buffer)!.reduce(times, constant(1)), inner);
      if (outer && axes[0]) this.imply(axes[0].coordinate, outer);
    }
    for (const { runner, of, by } of facts.quotients) {
      const below = this.limits.get(polyKey(atom(runner)));
      if (below) this.imply(of, times(below, by));
    }
    const indexing = new Set(facts.touches.flatMap(({ index }) => index?.flatMap(runnersOf) ?? []));
    for (const { of, below } of facts.wraps) if (!launched(of).some((one) => indexing.has(one))) this.imply(of, below);
  }

  /** The shape that a touch suggests, and whether it surely stores to all of that. */
  shapeOf(touch: BufferTouch): { shape: Poly[]; covers: boolean } | undefined {
    const { index, ranked, certain } = touch;
    const fixed = index?.length === 1 ? numberOf(index[0]!) : undefined;
    if (fixed !== undefined) return { shape: [constant(Math.max(0, fixed) + 1)], covers: certain && fixed === 0 };
    const axes = this.axesOf(touch);
    const shape = axes?.map(
      ({ coordinate, extent }) => extent ?? this.extentOf(coordinate) ?? (ranked ? this.dim('side') : undefined),
    );
    if (!index || !axes || !shape?.every((extent) => extent !== undefined)) return undefined;
    const spans = ({ coordinate }: Axis, i: number): boolean => {
      const [runner = ''] = runnersOf(coordinate);
      const key = polyKey(atom(runner));
      const steady = launched(coordinate).length > 0 || this.facts.counters.has(runner);
      return (
        steady &&
        key === polyKey(coordinate) &&
        !this.doubtful.has(key) &&
        polyKey(this.reach(runner)!) === polyKey(shape[i]!)
      );
    };
    const forward = index.every((one) => one.size === moving(one).size && [...one.values()].every((x) => x > 0));
    const offset = ranked ? constant(0) : this.offsetOf(index[0]!, shape);
    if (offset.size > 0) return { shape: [plus(shape.reduce(times), offset)], covers: false };
    return { shape, covers: certain && forward && axes.every(spans) };
  }

  launch(): InferredLaunch {
    const rank = THREAD.findLastIndex((thread, axis) => this.used.has(thread) || this.used.has(GROUP[axis]!)) + 1;
    const unit =
      THREAD.some((thread, axis) => this.used.has(GROUP[axis]!) && !this.used.has(thread)) || rank === 0
        ? 'workgroups'
        : 'threads';
    const counts = THREAD.slice(0, Math.max(1, rank)).map((thread, axis) => {
      if (!this.used.has(thread) && !this.used.has(GROUP[axis]!)) return constant(1);
      if (this.facts.single.has(axis)) return unit === 'threads' ? this.facts.size[axis]! : constant(1);
      return this.reach(unit === 'threads' ? thread : GROUP[axis]!)!;
    });
    return { unit, counts, guessed: counts.map((_, axis) => this.guessed.has(axis)) };
  }

  /** What must hold for each index to stay within its axis and its buffer, and for the launch to end at the edge. */
  assumptions(shaped: ReadonlyMap<string, Poly[]>): Assumption[] {
    const { touches, limits, strides, quotients, partners, size } = this.facts;
    const found = [...this.facts.assumptions];
    const multiple = (value: Poly, of: Poly): unknown => found.push({ kind: 'multiple', value, of });
    const tested = (runner: string, below?: Poly): boolean =>
      limits.some(
        (limit) =>
          runnersOf(limit.of).includes(runner) &&
          (!below || (limit.of.size > 1 && polyKey(limit.below) === polyKey(below))),
      );

    for (const touch of touches) {
      const axes = (!touch.ranked && this.axesOf(touch)) || [];
      const inner = axes.reduce((all, { extent }) => times(all, extent ?? constant(1)), constant(1));
      const whole = shaped.get(touch.buffer)?.reduce(times, constant(1));
      for (const { coordinate, extent } of axes) {
        const [lane = '', other] = runnersOf(coordinate);
        let span = this.spanOf(coordinate);
        // Where a row is one workgroup's lanes, a check lets it be shorter, and nothing lets it be longer.
        if (LANE.includes(lane) && !other) {
          const width = size[LANE.indexOf(lane)]!;
          const check = limits.find(({ of, below }) => polyKey(of) === polyKey(coordinate) && below !== width)?.below;
          const row = check ?? extent;
          if (row) found.push({ kind: 'at least', value: times(width, factorOf(coordinate, lane)), of: row });
          span = check ?? span;
        }
        if (span && extent) found.push({ kind: 'at least', value: extent, of: span });
        else if (span && whole) found.push({ kind: 'at least', value: whole, of: times(span, inner) });
      }
    }
    const { unit, counts } = this.launch();
    counts.forEach((count, axis) => {
      // A shader that checks no bounds needs whole workgroups.
      if (unit === 'threads' && !tested(THREAD[axis]!)) multiple(count, size[axis]!);
      if (partners.some(({ runner }) => this.used.has(runner))) found.push({ kind: 'power of two', value: count });
    });
    // One check of `4 * id.x` may stand for four elements.
    for (const { of, below } of limits) {
      const [runner, other] = runnersOf(of);
      if (runner && !other) multiple(below, factorOf(of, runner));
    }
    for (const { counter, below, by } of strides) if (!tested(counter, below)) multiple(below, by);
    // `i / width` takes the elements to be whole rows.
    for (const { of, by } of quotients) {
      const below = this.limits.get(polyKey(of));
      if (below && numberOf(by) === undefined) multiple(below, by);
    }
    for (const { runner, by } of partners) if (this.used.has(runner)) found.push({ kind: 'power of two', value: by });
    return found.filter((one) => runnersOf(one.value).length + ('of' in one ? runnersOf(one.of).length : 0) === 0);
  }

  /** One more than the greatest value of a coordinate. */
  private spanOf(coordinate: Poly): Poly | undefined {
    let span = constant(1);
    for (const runner of runnersOf(coordinate)) {
      const reach = this.reach(runner);
      if (!reach) return this.limits.get(polyKey(coordinate));
      span = plus(span, times(minus(reach, constant(1)), factorOf(coordinate, runner)));
    }
    return this.limits.get(polyKey(coordinate)) ?? span;
  }

  /** The `start` of `x[start + i]`, which needs room. The `width` of `x[i + width]` only finds a neighbour. */
  private offsetOf(index: Poly, shape: Poly[]): Poly {
    const polys = [...shape, ...[...this.limits.values()].filter((one) => one.size === 1)];
    const sizes = new Set(polys.flatMap((poly) => [...poly.keys()].flatMap(atomsOf)));
    const isOffset = (name: string): boolean => !sizes.has(name) && axisOf(name) < 0 && !name.includes(' ');
    return new Map([...positive(minus(index, moving(index)))].filter(([term]) => atomsOf(term).some(isOffset)));
  }

  /** Where one id of the launch takes a coordinate up to `below`, that is its limit, unless it has one. */
  private imply(coordinate: Poly, below: Poly): void {
    const [runner, other] = launched(coordinate);
    if (!runner || other || this.limits.has(polyKey(atom(runner)))) return;
    const step = factorOf(coordinate, runner);
    if (runnersOf(step).length === 0 && roughSize(step) > 0)
      this.limits.set(polyKey(atom(runner)), divided(below, step, 'ceil'));
  }

  /** Outermost first. */
  private axesOf({ index, ranked }: BufferTouch): Axis[] | undefined {
    if (!index || ranked) return index?.map((one) => ({ coordinate: moving(one) }));
    const flat = index[0]!;
    if ([...flat.keys()].some((term) => atomsOf(term).filter(isRunner).length > 1)) return undefined;
    const steps = runnersOf(flat).map((runner) => {
      const step = factorOf(flat, runner);
      return { runner: atom(runner), step: times(step, constant(Math.sign(roughSize(step)) || 1)) };
    });
    const axes: Axis[] = [{ coordinate: constant(0) }];
    let stride = constant(1);
    for (const { runner, step } of steps.sort((a, b) => roughSize(a.step) - roughSize(b.step))) {
      const [outer, ratio] = [axes[0]!, over(step, stride)];
      if (!ratio) return undefined;
      const joined = plus(outer.coordinate, times(runner, ratio));
      // A tile's offset and a place in the tile are one coordinate.
      const tiled =
        launched(outer.coordinate).length === 0 &&
        (this.limits.has(polyKey(joined)) || (launched(runner).length === 0 && numberOf(ratio) !== undefined));
      if (tiled || numberOf(ratio) === 1) outer.coordinate = joined;
      else {
        outer.extent = ratio;
        axes.unshift({ coordinate: runner });
        stride = step;
      }
    }
    return axes;
  }

  private extentOf(coordinate: Poly): Poly | undefined {
    const reaches = runnersOf(coordinate).flatMap((runner) => {
      const reach = this.reach(runner);
      return reach ? [times(reach, factorOf(coordinate, runner))] : [];
    });
    const own =
      coordinate.size > 1 || [...coordinate.values()][0] !== 1 ? this.limits.get(polyKey(coordinate)) : undefined;
    return own ?? reaches.filter((one) => roughSize(one) > 0).sort((a, b) => roughSize(b) - roughSize(a))[0];
  }

  /** How many values a runner takes. */
  private reach(runner: string): Poly | undefined {
    const limitOf = (name: string): Poly | undefined => this.limits.get(polyKey(atom(name)));
    const axis = Math.max(THREAD.indexOf(runner), GROUP.indexOf(runner));
    if (axis < 0) {
      const quotient = this.facts.quotients.find((one) => one.runner === runner);
      const whole = !limitOf(runner) && quotient && this.extentOf(quotient.of);
      return whole ? divided(whole, quotient.by, 'ceil') : limitOf(runner);
    }
    const [thread, group, size] = [THREAD[axis]!, GROUP[axis]!, this.facts.size[axis]!];
    if (!this.used.has(thread)) {
      const groups = limitOf(group) ?? this.unbounded(axis, true);
      return runner === group ? groups : times(groups, size);
    }
    const threads = limitOf(thread) ?? (limitOf(group) ? times(limitOf(group)!, size) : this.unbounded(axis, false));
    return runner === thread ? threads : divided(threads, size, 'ceil');
  }

  /** An extent that the code does not show: a setting whose name fits, else a new dim. */
  private unbounded(axis: number, groups: boolean): Poly {
    this.guessed.add(axis);
    const names = [...this.shader.settings.all].flatMap(([name, { kind, invented }]) =>
      kind === 'bool' || invented ? [] : [name],
    );
    const named = (along: number): string | undefined => names.find((name) => axisOf(name) === along);
    const flat = ![1, 2].some((other) => this.used.has(THREAD[other]!) || this.used.has(GROUP[other]!));
    if (!flat) return named(axis) ? atom(named(axis)!) : this.dim(['cols', 'rows', 'depth'][axis]!);
    if (groups) return named(1) ? atom(named(1)!) : this.dim('groups');
    const [width, height] = [named(0), named(1)];
    const strided = this.facts.touches.some(({ index }) =>
      index?.some((one) => numberOf(factorOf(one, THREAD[0]!)) === undefined),
    );
    if (strided && height) return atom(height);
    if (width && height) return times(atom(width), atom(height));
    const count = names.find(
      (name) => isCount(name) && !this.used.has(name) && this.shader.settings.all.get(name)!.kind !== 'f32',
    );
    return count ? atom(count) : this.shader.length();
  }
}
