// Other values for the params than those of the written cases. Each set of them costs a compile, so there are few, and
// all the params change in each.
import { capture } from '../base/outcome.ts';
import { evaluate, namesOf } from '../contract/expr.ts';
import type { Param, Variant } from '../contract/kernel.ts';
import { limitsOf } from '../contract/params.ts';
import type { Workload } from '../plan/workload.ts';
import { paramBounds } from './bounds.ts';
import type { Sample } from './sample.ts';

type Choice = Required<Pick<Sample, 'model' | 'params'>>;

const MOST_ROUNDS = 6;
/** How many whole numbers are tried beside one that `where` refuses, and how often its distance is then halved. */
const SEARCH = { neighbours: 64, halvings: 32 };

/** In no more digits than keep it apart from the written value. */
const short = (value: number): number => Number(value.toPrecision(6)) + 0;

/** A fraction stays one, since it may be a probability. */
function near(value: number, zeroSign: number): number[] {
  if (!Number.isFinite(value)) return [];
  if (value === 0) return [0.25 * zeroSign, 0.75 * zeroSign];
  const size = Math.abs(value);
  const larger = Math.min(1.25 * size, size < 1 ? (size + 1) / 2 : Infinity);
  const sizes = [0.75 * size, larger].filter((one) => Number.isFinite(Math.fround(one)));
  return sizes.map((one) => short(Math.sign(value) * one));
}

/** A value inside, both ends, and 0 where the range has both signs. */
function across({ kind }: Param, [least, most]: [number, number]): number[] {
  if (!(least <= most)) return [];
  const at = (share: number): number => (1 - share) * least + share * most;
  const values = kind === 'f32' ? [short(at(0.37)), short(at(63 / 64)), least] : [Math.ceil(at(0.37)) + 0, most, least];
  return [...new Set([...values, ...(least < 0 && most > 0 ? [0] : [])])];
}

/** Without a `range`, a whole number may be a mode or a size, so only its `bounds` in `where` are known to be valid. */
function valuesOf(param: Param, scope: Map<string, number>, bounds: number[], models: Workload[]): number[] {
  const limits = capture(() => limitsOf(param, scope));
  if (!limits.ok) return [];
  if (limits.value) {
    const [least, most] = limits.value;
    return [...new Set([...across(param, limits.value), ...bounds.filter((one) => one > least && one < most)])];
  }
  const written = models.map((model) => model.case.params.get(param.name)!);
  const negative = written.some((one) => one < 0) && written.every((one) => one <= 0);
  const nearby = param.kind === 'f32' ? near(scope.get(param.name)!, negative ? -1 : 1) : [];
  return [...new Set([...nearby, ...bounds])];
}

/** Two f32 params with no `range` may be the ends of an interval, as in a clamp, so the smaller stays the smaller. */
function keepsOrder(param: Param, value: number, model: Workload, scope: Map<string, number>): boolean {
  const isFree = ({ kind, range }: Param): boolean => kind === 'f32' && !range;
  const written = model.case.params;
  return (
    !isFree(param) ||
    model.kernel.params.filter(isFree).every(({ name }) => {
      const order = Math.sign(written.get(param.name)! - written.get(name)!);
      return !order || Math.sign(value - scope.get(name)!) === order;
    })
  );
}

/** `wanted`, and then values to fall back on, which end at `written`. */
function* towards({ kind }: Param, wanted: number, written: number): Generator<number> {
  const whole = kind !== 'f32';
  const step = Math.sign(written - wanted);
  yield wanted;
  for (let i = 1; whole && i < Math.min(SEARCH.neighbours, Math.abs(written - wanted)); i++) yield wanted + step * i;
  // A range is often wide, and a condition on it narrow: a power of two, or a small bound.
  if (whole && wanted > written)
    for (let power = 2 ** Math.floor(Math.log2(wanted)); power > Math.max(0.5, written); power /= 2) yield power;
  for (let i = 1; i < SEARCH.halvings; i++) {
    const value = written + (wanted - written) / 2 ** i;
    yield whole ? Math.round(value) + 0 : short(value);
  }
}

/**
 * For each round, the params to try on a sample's shape, and then fewer or nearer ones, in case no shape goes with them.
 * Bools are as written in the first round, all flipped in the second, and then flipped one at a time.
 */
export function* paramRounds(sample: Sample, models: Workload[], variant: Variant): Generator<Choice[]> {
  const { kernel } = sample.model;
  const bools = kernel.params.filter(({ kind }) => kind === 'bool');
  const numbers = kernel.params.filter(({ kind }) => kind !== 'bool');
  const scopeOf = (model: Workload): Map<string, number> =>
    new Map([...model.scope, ...sample.dims, ...Object.entries(sample.config)]);
  const wantedOf = (param: Param, scope: Map<string, number>): number[] =>
    valuesOf(param, scope, paramBounds(param, scope, kernel, variant), models);

  /** With `fixed`, the conditions on dims must hold as the dims are. Otherwise the dims will be made to meet them. */
  function choose(model: Workload, round: number, fixed: boolean, share = 1): Choice {
    const scope = scopeOf(model);
    const params = new Map<string, number>();
    const conditions = [...kernel.where, ...variant.where].filter(
      (one) => fixed || namesOf(one).every((name) => model.case.params.has(name) || name in sample.config),
    );
    const allows = ({ name }: Param, value: number): boolean => {
      const trial = new Map(scope).set(name, value);
      const met = capture(() => conditions.every((one) => !namesOf(one).includes(name) || evaluate(one, trial)));
      return met.ok && met.value;
    };
    const take = (param: Param, values: Iterable<number>): void => {
      for (const value of values) {
        if (!allows(param, value) || !keepsOrder(param, value, model, scope)) continue;
        if (value !== model.case.params.get(param.name)) params.set(param.name, value);
        return void scope.set(param.name, value);
      }
    };
    bools.forEach((param, i) => {
      if (round === 1 || round === i + 2) take(param, [1 - model.case.params.get(param.name)!]);
    });
    numbers.forEach((param, i) => {
      const values = wantedOf(param, scope);
      if (values.length === 0) return;
      const written = model.case.params.get(param.name)!;
      // Params move out of step, since a kernel that mixes up two of them is right while they are equal.
      const wanted = values[(round + i) % values.length]!;
      const nearer = param.kind === 'f32' ? wanted : Math.round(wanted * share + written * (1 - share)) + 0;
      take(param, towards(param, nearer, written));
    });
    return { model, params };
  }

  const counts = numbers.map((param) => wantedOf(param, scopeOf(sample.model)).length);
  const rounds = Math.max(bools.length > 1 ? 2 + bools.length : 2 * bools.length, ...counts);
  for (let round = 0; round < Math.min(MOST_ROUNDS, rounds); round++) {
    const model = models[round % models.length]!;
    const choices = [false, true].map((fixed) => choose(model, round, fixed));
    // A param that is in a shape may make every case too large.
    const nearer = [1 / 16, 1 / 1024].map((share) => choose(model, round, true, share));
    yield [...choices, ...nearer].filter(({ params }) => params.size > 0);
  }
}
