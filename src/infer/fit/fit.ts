// Fits a sketch to its shader by trial runs on the simulator. The code does not show what its host knows: that two sizes
// are equal, that an input holds indices, or how long a buffer is. So the search tries one change at a time, and keeps
// each that removes a fault or brings an output to life. A fault that no change removes is left for Check to report.
import type { Diagnostic } from '../../base/diagnostic.ts';
import { blockOf } from '../block.ts';
import { dimsOf, operandName, valueIn, withOperands, withValues, type Sketch } from '../sketch.ts';
import { assess, resized, type Assessment, type Fault } from './assess.ts';
import { changesFor, conditions, isEntangled, measured, smaller, type Change } from './changes.ts';
import { Observer } from './observe.ts';
import { doubtsOf, pinningChanges, type Doubt } from './pin.ts';

/** For the written cases, for the generated ones, and for data that is found by trial. */
const MOST_TRIES = { written: 48, thorough: 20, pinning: 6 };

/** A change that was kept, and what was wrong without it. */
export interface Repair {
  says: string;
  without: Pick<Assessment, 'stop' | 'output'> & { fault?: Fault };
}

export interface Fit extends Pick<Assessment, 'sketch' | 'output' | 'cost'> {
  stop?: Diagnostic;
  repairs: Repair[];
  /** The faults that are left, and that the guessed data may have caused. */
  doubts: Doubt[];
}

/** A change may not get rid of a fault by leaving the threads or the code that have it unused. */
function hidesWork(before: Assessment, after: Assessment): boolean {
  const [was, now] = [before, after].map(({ observations }) => observations[0]?.reaches);
  if (!was || !now || before.output !== after.output) return false;
  return now.threads.size < was.threads.size || now.sites.size < 0.75 * was.sites.size;
}

/** Where the output is still empty, running more of the code is a step towards it. */
function isBetter(before: Assessment, after: Assessment): boolean {
  const [was = 0, now = 0] = [before, after].map(({ observations }) => observations[0]?.reaches.sites.size);
  const stuck = before.output !== 'varied' && before.output === after.output && !before.stop;
  return (
    (after.cost < before.cost && !hidesWork(before, after)) ||
    (stuck && now > was && after.faults.length <= before.faults.length)
  );
}

class Search {
  readonly observer = new Observer();
  readonly repairs: Repair[] = [];

  async improve(first: Assessment, thorough: boolean): Promise<Assessment> {
    const { observer } = this;
    const tried = new Set<string>();
    let best = first;
    for (let tries = MOST_TRIES[thorough ? 'thorough' : 'written']; tries > 0 && !observer.exhausted; tries--) {
      // The written cases have had their turn.
      const faults = thorough ? best.faults.filter(({ generated }) => generated) : best.faults;
      if (thorough ? faults.length === 0 : best.cost === 0) break;
      const change = changesFor({ ...best, faults, ...(thorough && { output: 'varied' }) }).find(
        ({ says }) => !tried.has(says),
      );
      if (!change) break;
      tried.add(change.says);
      const sketch = await change.apply(observer);
      if (blockOf(sketch) === blockOf(best.sketch)) continue;
      const next = await assess(sketch, observer, thorough, best.cost);
      if (!isBetter(best, next) || (thorough && observer.exhausted)) continue;
      this.keep(change, { ...best, faults }, next);
      // What did not help a sketch that had another kind of trouble may help now.
      if (best.stop || best.output !== next.output || best.sketch.fixed !== next.sketch.fixed) {
        tried.clear();
        for (const { says } of this.repairs) tried.add(says);
      }
      best = next;
    }
    return best;
  }

  /** For the faults that no `range` has removed. */
  async pin(first: Assessment): Promise<{ best: Assessment; doubts: Doubt[] }> {
    const { observer } = this;
    const tried = new Set<string>();
    let best = first;
    let doubts = await doubtsOf(best);
    while (tried.size < MOST_TRIES.pinning) {
      const change = pinningChanges(best, doubts).find(({ says }) => !tried.has(says));
      if (!change) break;
      tried.add(change.says);
      observer.renew();
      const sketch = await change.apply(observer);
      observer.renew();
      const next = await assess(sketch, observer, true);
      // Such a fault may need several of these changes together.
      const isNoWorse = next.cost <= best.cost && doubts.every(({ generated }) => generated) && !observer.exhausted;
      if (!(next.cost < best.cost || isNoWorse) || hidesWork(best, next)) continue;
      this.keep(change, best, next);
      best = next;
      doubts = await doubtsOf(best);
    }
    return { best, doubts };
  }

  private keep({ says }: Change, { stop, output, faults }: Assessment, next: Assessment): void {
    const fault = faults.find(({ finding }) => !next.faults.some((one) => one.finding.line === finding.line));
    this.repairs.push({ says, without: { stop, output, fault } });
  }
}

/** A measured operand that every case uses alike gets just that length. */
function trimmed({ sketch, observations }: Assessment): Sketch {
  return withOperands(sketch, (operand) => {
    const ends = new Set(observations.map(({ reaches }) => reaches.reaches.get(operandName(operand, sketch))?.[1]));
    const [end] = ends;
    return operand.measured && ends.size === 1 && end !== undefined && resized(operand, [end + 1]);
  });
}

/** compute.toys gives a runtime array far more room than any screen needs, so no other screen may be tried on a shorter one. */
const hasRoom = ({ source, operands }: Sketch): boolean =>
  !!source.toy && operands.some(({ count, texture }) => count === null && !texture);

export async function fit(guessed: Sketch): Promise<Fit> {
  const search = new Search();
  const { observer, repairs } = search;
  const sketch = isEntangled(guessed) ? await measured(guessed, observer) : guessed;
  let best = await assess(sketch, observer, false);
  const heavy = best.stop?.code === 'not-simulated';
  if (heavy) best = await assess(smaller(sketch), observer, false);
  best = await search.improve(best, false);
  if (best.stop) {
    // Nothing has shown that every element is written.
    const unchecked = withOperands(
      heavy ? smaller(guessed) : guessed,
      ({ role }) => role === 'output' && heavy && { role: 'patchy' },
    );
    // Nor that the shader copes with sizes that its code assumes away.
    const [assumed] = heavy ? conditions(unchecked) : [];
    return {
      sketch: { ...(assumed ? await assumed.apply(observer) : unchecked), fixed: hasRoom(guessed) },
      stop: best.stop,
      cost: best.cost,
      repairs: assumed ? [{ says: assumed.says, without: {} }] : [],
      doubts: [],
    };
  }
  if (!hasRoom(guessed)) {
    observer.renew();
    best = await assess(best.sketch, observer, true);
    observer.renew();
    best = await search.improve(best, true);
  }
  const pinned = await search.pin(best);
  const { doubts } = pinned;
  best = pinned.best;
  const { output, cost } = best;
  if (best.sketch.fixed) return { sketch: trimmed(best), output, cost, repairs, doubts };
  // Only the trials needed smaller dims.
  const dims = dimsOf(sketch);
  const restored = withValues(best.sketch, ({ name }) => dims.find((one) => one.name === name)?.value);
  const fitted = restored.where.every((text) => valueIn(restored, text)) ? restored : best.sketch;
  return { sketch: { ...fitted, fixed: hasRoom(guessed) }, output, cost, repairs, doubts };
}
