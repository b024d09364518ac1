// Fits a sketch to its shader by trial runs on the simulator. The code does not show what its host knows: that two sizes
// are equal, that an input holds indices, or how long a buffer is. So the search tries one change at a time, and keeps
// each that removes a fault or brings an output to life. A fault that no change removes is the shader's own.
import type { Diagnostic } from '../../base/diagnostic.ts';
import { blockOf } from '../block.ts';
import { dimsOf, operandName, valueIn, withOperands, withValues, type Sketch } from '../sketch.ts';
import { assess, resized, type Assessment, type Fault } from './assess.ts';
import { changesFor, isEntangled, measured, smaller } from './changes.ts';
import { Observer } from './observe.ts';

/** For the written cases, and for the generated ones. */
const MOST_TRIES = { written: 48, thorough: 20 };

/** A change that was kept, and what was wrong without it. */
export interface Repair {
  says: string;
  without: Pick<Assessment, 'stop' | 'output'> & { fault?: Fault };
}

export interface Fit extends Pick<Assessment, 'sketch' | 'output'> {
  stop?: Diagnostic;
  repairs: Repair[];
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
      const fault = faults.find(({ finding }) => !next.faults.some((one) => one.finding.line === finding.line));
      this.repairs.push({ says: change.says, without: { stop: best.stop, output: best.output, fault } });
      // What did not help a sketch that had another kind of trouble may help now.
      if (best.stop || best.output !== next.output || best.sketch.fixed !== next.sketch.fixed) {
        tried.clear();
        for (const { says } of this.repairs) tried.add(says);
      }
      best = next;
    }
    return best;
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
    const unchecked = withOperands(guessed, ({ role }) => role === 'output' && heavy && { role: 'patchy' });
    return { sketch: unchecked, stop: best.stop, repairs: [] };
  }
  observer.renew();
  best = await assess(best.sketch, observer, true);
  observer.renew();
  best = await search.improve(best, true);
  const { output } = best;
  if (best.sketch.fixed) return { sketch: trimmed(best), output, repairs };
  // Only the trials needed smaller dims.
  const dims = dimsOf(sketch);
  const restored = withValues(best.sketch, ({ name }) => dims.find((one) => one.name === name)?.value);
  return { sketch: restored.where.every((text) => valueIn(restored, text)) ? restored : best.sketch, output, repairs };
}
