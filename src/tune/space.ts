// The candidates of one decision. A large space is never listed: it is walked depth first, each condition cutting off
// a branch as soon as its names have values, and the walk makes way for other work every so often.
import type { Choice } from '../verify/candidate.ts';

/** One variant's candidates. */
export interface Family {
  name: string;
  tune: { name: string; values: number[] }[];
  /** Whether the conditions that these first values settle are met. Every shorter start has been admitted. */
  admits(values: number[]): boolean;
}

export interface Point extends Choice {
  id: string;
  family: Family;
  values: number[];
}

/** From 0 up to 1. */
export type Random = () => number;

/** A space is listed if it has no more candidates than this, and they are found in as many steps. */
const LISTED = { points: 4096, steps: 2 ** 19 };
const STEPS_BETWEEN_PAUSES = 2048;
/** A random walk that is stuck in a dead branch starts again, with a few more steps. */
const FIRST_WALK_STEPS = 64;
/** `draw` makes do with what it has after this many. */
const DRAW_STEPS = 2 ** 14;

export function idOf({ variant, config }: Choice): string {
  return [variant, ...Object.entries(config).map(([name, value]) => `${name}=${value}`)].join(' ');
}

function pointOf(family: Family, values: number[]): Point {
  const config = Object.fromEntries(family.tune.map(({ name }, axis) => [name, values[axis]!]));
  return { variant: family.name, config, id: idOf({ variant: family.name, config }), family, values };
}

export function shuffled<T>(items: T[], random: Random): T[] {
  const keyed = items.map((item) => ({ item, key: random() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
}

/** Gives null for each step that finds nothing. With `random`, each list is entered at a random place. */
function* walk(family: Family, random?: Random, start: number[] = []): Generator<Point | null> {
  if (!family.admits(start)) return yield null;
  const values = family.tune[start.length]?.values;
  if (!values) return yield pointOf(family, start);
  const first = Math.floor((random?.() ?? 0) * values.length);
  for (let i = 0; i < values.length; i++) yield* walk(family, random, [...start, values[(first + i) % values.length]!]);
}

/** The candidate with these values, if there is one. */
export function pointAt(family: Family, values: number[]): Point | null {
  if (!family.tune.every((axis, i) => axis.values.includes(values[i]!))) return null;
  for (let depth = 0; depth <= values.length; depth++) if (!family.admits(values.slice(0, depth))) return null;
  return pointOf(family, values);
}

export class Space {
  /** Called between stretches of a long walk, which it may end by throwing. */
  throwIfCancelled?: () => void;
  private steps = 0;
  private listing?: Promise<Point[] | null>;

  constructor(readonly families: Family[]) {}

  find({ variant, config }: Choice): Point | null {
    const family = this.families.find(({ name }) => name === variant);
    const values = family?.tune.map(({ name }) => config[name]!);
    return family ? pointAt(family, values!) : null;
  }

  /** As the contract writes them. A variant ends early, with null, once it has taken `steps`. */
  async *inOrder(families = this.families, steps = LISTED.steps): AsyncGenerator<Point | null> {
    for (const family of families) {
      let left = steps;
      for (const point of walk(family)) {
        if (point) yield point;
        if (++this.steps % STEPS_BETWEEN_PAUSES === 0) await this.pause();
        if (--left > 0) continue;
        yield null;
        break;
      }
    }
  }

  /** Null for a large space. */
  list(): Promise<Point[] | null> {
    const collect = async (): Promise<Point[] | null> => {
      const points: Point[] = [];
      const until = this.steps + LISTED.steps;
      for (const family of this.families) {
        for await (const point of this.inOrder([family], until - this.steps))
          if (!point || points.push(point) > LISTED.points) return null;
      }
      return points;
    };
    return (this.listing ??= collect());
  }

  /** Up to `count` candidates at random, of those that are `open`; none only if none is left. */
  async draw(
    count: number,
    random: Random,
    open: (point: Point) => boolean,
    families = this.families,
  ): Promise<Point[]> {
    const listed = await this.list();
    const eligible = listed?.filter((point) => families.includes(point.family) && open(point));
    if (eligible) return shuffled(eligible, random).slice(0, count);
    const drawn = new Map<string, Point>();
    const limits = new Map(families.map((family) => [family, FIRST_WALK_STEPS]));
    for (const from = this.steps; limits.size > 0 && drawn.size < count;) {
      if (drawn.size > 0 && this.steps - from > DRAW_STEPS) break;
      const [family, limit] = [...limits][Math.floor(random() * limits.size)]!;
      const found = await this.seek(walk(family, random), limit, (point) => open(point) && !drawn.has(point.id));
      if (found === 'none') limits.delete(family);
      else if (found === 'unknown') limits.set(family, Math.ceil(1.25 * limit));
      else {
        drawn.set(found.id, found);
        limits.set(family, FIRST_WALK_STEPS);
      }
    }
    return [...drawn.values()];
  }

  private async pause(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve));
    this.throwIfCancelled?.();
  }

  private async seek(
    steps: Iterable<Point | null>,
    limit: number,
    wanted: (point: Point) => boolean,
  ): Promise<Point | 'none' | 'unknown'> {
    for (const point of steps) {
      if (++this.steps % STEPS_BETWEEN_PAUSES === 0) await this.pause();
      if (point && wanted(point)) return point;
      if (--limit === 0) return 'unknown';
    }
    return 'none';
  }
}
