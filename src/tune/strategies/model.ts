// Fits a model to the logarithms of the times so far, and tries what it thinks could be fastest. The model learns which
// tune values matter: along the list of one that does, candidates soon stop being alike.
import { shuffled, type Point } from '../space.ts';
import { Gaussian } from './gaussian.ts';
import { axesOf, BATCH, neighboursOf, ranked, type Knowledge, type Scored, type Strategy } from './strategy.ts';

/** The most results that it is fitted to, the fastest first, and the random candidates that it weighs each time. */
const FITTED = 64;
const WEIGHED = 256;
/** How many deviations below its guess a candidate is hoped to be. */
const OPTIMISM = 1.5;
/** The distances from one end of a list to the other that are tried. */
const WEIGHTS = [0.25, 1, 2.5];
/** The most tune values whose weight is fitted again each time. */
const REFITTED = 4;

interface Place {
  point: Point;
  /** How far up each list it is, from 0 to 1. */
  at: number[];
}

function placeOf(point: Point): Place {
  const step = (sortedValues: number[], axis: number): number =>
    sortedValues.indexOf(point.values[axis]!) / (sortedValues.length - 1 || 1);
  return { point, at: axesOf(point.family).map(step) };
}

/** Standardized. What failed counts as the slowest, which steers the search away from its like. */
function valuesOf(scored: Scored[]): [Place, number][] {
  const right = ranked(scored);
  const kept = [...right, ...scored.filter(({ score }) => score === null)].slice(0, FITTED);
  const logs = kept.map(({ score }) => Math.log(score ?? right.at(-1)!.score));
  const mean = logs.reduce((sum, log) => sum + log) / logs.length;
  const deviation = Math.hypot(...logs.map((log) => log - mean)) / Math.sqrt(logs.length) || 1;
  return kept.map(({ point }, i) => [placeOf(point), (logs[i]! - mean) / deviation]);
}

/** With a Matérn 5/2 likeness. Candidates of two variants have nothing in common. */
function fit(values: [Place, number][], weights: Map<string, number>): Gaussian<Place> {
  const families = new Set(values.map(([{ point }]) => point.family));
  const scales = new Map(
    [...families].map((family) => [family, family.tune.map(({ name }) => weights.get(name) ?? 1)]),
  );
  const model = new Gaussian<Place>((a, b) => {
    if (a.point.family !== b.point.family) return 0;
    const scale = scales.get(a.point.family);
    let squares = 0;
    for (let axis = 0; axis < a.at.length; axis++) squares += ((scale?.[axis] ?? 1) * (a.at[axis]! - b.at[axis]!)) ** 2;
    const distance = Math.sqrt(5 * squares);
    return (1 + distance + distance ** 2 / 3) * Math.exp(-distance);
  });
  for (const [place, value] of values) model.add(place, value);
  return model;
}

function refit(values: [Place, number][], weights: Map<string, number>, names: string[]): Gaussian<Place> {
  for (const name of names) {
    const evidence = WEIGHTS.map((weight) => fit(values, weights.set(name, weight)).evidence);
    weights.set(name, WEIGHTS[evidence.indexOf(Math.max(...evidence))]!);
  }
  return fit(values, weights);
}

async function choose({ draw, open, random, scored }: Knowledge, weights: Map<string, number>): Promise<Point[]> {
  const leaders = ranked(scored()).slice(0, 3);
  const near = leaders.flatMap(({ point }) => neighboursOf(point, 1)).filter(open);
  const pool = new Map([...near, ...(await draw(WEIGHED))].map((point) => [point.id, placeOf(point)]));
  const names = leaders[0]!.point.family.tune.flatMap(({ name, values }) => (values.length > 1 ? name : []));
  const model = refit(valuesOf(scored()), weights, shuffled(names, random).slice(0, REFITTED));
  const batch: Point[] = [];
  while (batch.length < BATCH / 2 && pool.size > 0) {
    const guesses = [...pool.values()].map((place) => ({ place, ...model.guess(place) }));
    const hope = ({ mean, deviation }: (typeof guesses)[number]): number => mean - OPTIMISM * deviation;
    const { place, mean } = guesses.reduce((best, one) => (hope(one) < hope(best) ? one : best));
    // Believing the guess keeps the rest of the batch from asking the same question.
    model.add(place, mean);
    pool.delete(place.point.id);
    batch.push(place.point);
  }
  return batch;
}

export const model: Strategy = {
  converges: true,
  async *propose(knowledge) {
    const weights = new Map<string, number>();
    for (let batch = await knowledge.draw(1.5 * BATCH); batch.length > 0; batch = await choose(knowledge, weights))
      yield batch;
  },
};
