// The generated cases of one variant under one key. Dims are constants in WGSL, so a new shape, layout or configuration
// costs several compilations, and new data on an old one next to nothing. So there are few shapes, each with a purpose.
import { capture } from '../base/outcome.ts';
import { namesOf } from '../contract/expr.ts';
import type { Kernel } from '../contract/kernel.ts';
import type { Config } from '../plan/plan.ts';
import { elementsOf } from '../plan/workload.ts';
import { branchSamples } from './branches.ts';
import { configsOf, isNew } from './configs.ts';
import { productOf, type Dims } from './dims.ts';
import { fit, shapeDimsOf, type PlanFor, type Probe } from './fit.ts';
import { largeSamples, type Fate, type Reach } from './large.ts';
import { paramRounds } from './params.ts';
import { claimOn, make, type CaseSource, type Sample } from './sample.ts';
import { LONG, pastOneWorkgroup, sizesOf, type Sizes } from './sizes.ts';
import { isListed, isWide, PATTERNS, type Pattern } from './values.ts';
import { viewsFor } from './views.ts';

const MOST = { configs: 9, configTries: 64, otherRounds: 2, longDims: 6, models: 4, listedElements: 2 ** 14 };
/** By the number of dims, as many as a small case has room for. */
const POWERS = [11, 6, 5, 4];
const SMALL_PRIMES = [2, 3, 5, 7];
/** How many of the patterns take turns on the other shapes. The rest apply only to some inputs. */
const ROTATED = 8;
/** The product of the dims at which random data is likely to hold each kind of value. */
const LEAST_RICH = 16;

function primeAbove(value: number): number {
  const isPrime = (n: number): boolean =>
    Array.from({ length: Math.floor(Math.sqrt(n)) - 1 }).every((_, i) => n % (i + 2) !== 0);
  return isPrime(value + 1) ? value + 1 : primeAbove(value + 1);
}

type Wish = Pick<Probe, 'dims' | 'below' | 'focus'>;

const each = (names: string[], value: (place: number, name: string) => number): Dims =>
  new Map(names.map((name, place) => [name, value(place, name)]));
const primes = (names: string[], from: number): Dims => each(names, (place) => SMALL_PRIMES[(place + from) % 4]!);

/** `twins` counts the earlier dims with the same tile, so that the shape is not square. */
function byTile({ tiles }: Sizes, value: (tile: number, twins: number) => number): Dims {
  const all = [...tiles.values()];
  const twins = (place: number): number => all.slice(0, place).filter((tile) => tile === all[place]).length;
  return each([...tiles.keys()], (place) => Math.max(1, value(all[place]!, twins(place))));
}

const over = (sizes: Sizes): Dims => byTile(sizes, (tile, twins) => tile + 1 + 2 * twins);

/** The shape for every pattern and for other params: just over a workgroup, unless that holds too few values. */
function richest(sizes: Sizes): Dims {
  const dims = over(sizes);
  if (productOf(dims) >= LEAST_RICH) return dims;
  const more = Math.ceil((2 * LEAST_RICH) ** (1 / dims.size));
  return each([...dims.keys()], (_, name) => dims.get(name)! + more);
}

export function shapesFor(sizes: Sizes, repeatable: boolean): Wish[] {
  const names = [...sizes.tiles.keys()];
  const stretched = (dim: string, value: number, least: number): Wish => {
    return { dims: primes(names, 1).set(dim, value), focus: { dim, least } };
  };
  const tiles = [...sizes.tiles.values()];
  const others = sizes.all.filter((size) => size > 4 && !tiles.includes(size));
  const rounds = Math.min(MOST.otherRounds, Math.ceil(others.length / names.length));
  const besideOthers = (round: number, step: 1 | -1): Wish => ({
    dims: each(names, (place) => {
      const size = others[round * names.length + place];
      return size === undefined ? 2 : size + step;
    }),
    below: step < 0,
  });
  const beside = Array.from({ length: rounds }, (_, round) => [besideOthers(round, 1), besideOthers(round, -1)]).flat();
  // Where a thread takes several elements: each has all of its own or none, and the last workgroup is half idle.
  const whole = Math.max(...tiles) > sizes.widest ? [{ dims: byTile(sizes, (tile) => Math.ceil(1.5 * tile)) }] : [];
  // Just under a power of two, every loop that is unrolled or takes vectors has its longest remainder.
  const underPower = { dims: each(names, () => 2 ** (POWERS[names.length - 1] ?? 3) - 1), below: true };
  const long = names.slice(0, MOST.longDims).map((dim) => {
    const tile = Math.max(sizes.tiles.get(dim)!, sizes.widest);
    return stretched(dim, primeAbove(Math.max(LONG, 2 * tile, sizes.capacity, ...sizes.all)), tile + 1);
  });
  const depth = pastOneWorkgroup(sizes, sizes.widest);
  const deep = sizes.launches > 1 && names.length <= 2 ? names.map((dim) => stretched(dim, depth, depth)) : [];
  // The order of atomics varies only where many workgroups run at once.
  const crowd = repeatable && sizes.atomics ? [each(names, () => Math.floor(16_000 ** (1 / names.length)) | 1)] : [];
  return [
    ...[each(names, () => 1), primes(names, 0), richest(sizes)].map((dims) => ({ dims })),
    ...(String([...richest(sizes)]) === String([...over(sizes)]) ? [] : [{ dims: over(sizes) }]),
    { dims: byTile(sizes, (tile, twins) => tile - 1 - 2 * twins), below: true },
    { dims: byTile(sizes, (tile, twins) => tile * (twins + 1)) },
    ...whole,
    ...beside,
    underPower,
    ...long,
    ...deep,
    ...crowd.map((dims) => ({ dims })),
  ];
}

/** Inputs take their views out of step, so that one's strides used for another show. */
function viewRounds({ variant, written: [first] }: CaseSource): Sample['views'][] {
  const accepted = first!.inputs
    .map(({ name, shape }, index) => ({ name, views: viewsFor(shape.length, claimOn(variant, first!, index)) }))
    .filter(({ name, views }) => name !== first!.key.absent && views.length > 0);
  return Array.from(
    { length: Math.max(0, ...accepted.map(({ views }) => views.length)) },
    (_, round) => new Map(accepted.map(({ name, views }, i) => [name, views[(round + i) % views.length]!])),
  );
}

/** Small cases come first. Each is worked out only when it is asked for, and `next` may tell how the last one went. */
export function* samplesOf(
  source: CaseSource,
  planFor: PlanFor,
  set: Config,
  reach: Reach,
): Generator<Sample, void, Fate | undefined> {
  const { variant, written } = source;
  const names = shapeDimsOf(written[0]!.kernel);
  const patterns = Object.keys(PATTERNS) as Pattern[];
  const unusual = patterns.slice(1).filter((one) => !isWide(one));
  const seen = new Set<string>();
  let turn = 0;

  function place(wish: Wish, config: Config, views: Sample['views'] = new Map()): Sample | undefined {
    for (let i = 0; i < Math.min(written.length, MOST.models); i++) {
      const model = written[(turn + i) % written.length]!;
      const sample = fit({ ...wish, model, config, views, pattern: 'random' }, source, planFor);
      if (sample) return sample;
    }
    return undefined;
  }

  function isUnseen(sample: Sample): boolean {
    const made = capture(() => make(sample, source).written);
    const key = made.ok && JSON.stringify([{ ...made.value, name: '' }, sample.config]);
    return key !== false && !seen.has(key) && Boolean(seen.add(key));
  }

  /** Returns those of the patterns that the shape is too large to list. */
  function* withData(sample: Sample | undefined, wanted: Pattern[]): Generator<Sample, Pattern[]> {
    if (!sample) return wanted;
    turn++;
    const short = elementsOf(make(sample, source).workload) <= MOST.listedElements;
    const left = wanted.filter((one) => !short && isListed(one));
    for (const pattern of ['random' as const, ...wanted.filter((one) => !left.includes(one))])
      if (isUnseen({ ...sample, pattern })) yield { ...sample, pattern };
    return left;
  }

  /** Each set of params that the written cases have is varied, since data may go with them. */
  function* withParams(sample: Sample): Generator<Sample> {
    const models = new Map(written.map((one) => [String([...one.case.params]), one]));
    for (const choices of paramRounds(sample, [...models.values()].slice(0, MOST.models), variant)) {
      for (const choice of choices) {
        const varied = fit({ ...sample, ...choice }, source, planFor);
        if (!varied) continue;
        yield* withData(varied, []);
        break;
      }
    }
  }

  /** A variant's sizes are known only from a plan, and a written case gives the likeliest dims for one. */
  function survey(config: Config): Sizes | undefined {
    const wishes = [
      ...written.slice(0, 1).map((one) => each(names, (_, name) => one.case.dims.get(name)! || 1)),
      each(names, () => 64),
    ];
    for (const dims of wishes) {
      const sample = place({ dims }, config);
      const workload = sample && make(sample, source).workload;
      const planned = workload && planFor(workload, config);
      if (planned?.ok) return sizesOf(variant, workload!, planned.value);
    }
    return undefined;
  }

  /** Large tiles leave room for one long dim, and the others may then hold a single vector, which hides any stride. */
  function* furtherConfig(sizes: Sizes, config: Config): Generator<Sample> {
    const wanted = byTile(sizes, (tile, twins) => 2 * tile + 1 + 2 * twins);
    const first = place({ dims: wanted }, config);
    yield* withData(first, []);
    const dim = names.findLast((name) => first && first.dims.get(name)! <= 4 && wanted.get(name)! > 4);
    if (dim === undefined) return;
    const dims = each(names, (place) => 9 + 2 * place);
    // A thread's later elements may all lie in the second half of a tile.
    const least = Math.max(dims.get(dim)!, Math.ceil(0.75 * sizes.tiles.get(dim)!) + 1);
    const even = place({ dims }, config);
    const wide = place({ dims: new Map(dims).set(dim, least), focus: { dim, least } }, config);
    // To fit, it may have had to give up the other dims.
    yield* withData(wide && (!even || productOf(wide.dims) >= productOf(even.dims)) ? wide : even, []);
  }

  function onLongRows({ focus }: Wish): Pattern[] {
    const isRow = ({ shape }: Kernel['inputs'][number]): boolean =>
      !!focus && !!shape && shape.length > 1 && namesOf(shape.at(-1)!).includes(focus.dim);
    return written[0]!.kernel.inputs.some(isRow) ? ['walsh', 'opposed'] : [];
  }

  const tried: Config[] = [];
  let tries = 0;
  let first: { sample: Sample; sizes: Sizes } | undefined;
  for (const config of configsOf(variant, set)) {
    if (tried.length === MOST.configs) break;
    if (tried.length > 0 && !isNew(config, tried, variant)) continue;
    if (++tries > MOST.configTries) break;
    const sizes = survey(config);
    if (!sizes) continue;
    if (tried.push(config) > 1) {
      yield* furtherConfig(sizes, config);
      continue;
    }
    // One shape gets every pattern, and passes on those that it cannot take.
    let owed: Pattern[] = [];
    let rich: Sample | undefined;
    let last: Sample | undefined;
    for (const wish of shapesFor(sizes, variant.repeatable !== null)) {
      const sample = place(wish, config);
      const isRich = !rich && String([...wish.dims]) === String([...richest(sizes)]);
      if (isRich) [rich, owed] = [sample, unusual];
      const left = yield* withData(sample, [...owed, unusual[turn % ROTATED]!, ...onLongRows(wish)]);
      owed = owed.filter((one) => left.includes(one));
      last = sample ?? last;
    }
    if (owed.length > 0) yield* withData(place({ dims: primes(names, 1) }, config), owed);
    const usual = rich ?? last;
    if (usual) first = { sample: usual, sizes };
    const empties = written.map((one) => names.filter((name) => one.case.dims.get(name) === 0));
    for (const empty of new Map(empties.filter(({ length }) => length > 0).map((one) => [String(one), one])).values())
      yield* withData(place({ dims: new Map([...primes(names, 1), ...each(empty, () => 0)]) }, config), []);
    for (const [round, views] of viewRounds(source).entries())
      yield* withData(place({ dims: round % 3 === 1 ? over(sizes) : primes(names, 1) }, config, views), []);
  }
  if (!first) return;
  yield* withParams(first.sample);
  if (!reach.quick) yield* withData(first.sample, patterns.filter(isWide));
  for (const sample of branchSamples(first.sample, source, planFor, reach)) if (isUnseen(sample)) yield sample;
  yield* largeSamples(first.sample, first.sizes, source, planFor, reach, isUnseen);
}
