// Heats find each side's best ways, and the final times those in turns.
import { median } from '../../../src/timing/statistics.ts';
import type { Way } from './entrant.ts';
import type { Runner } from './runner.ts';

const ROUNDS = 9;
/** For one way in the final: a slow one gets fewer samples, spread over the rounds. */
const BUDGET_MS = 8000;
/** A way is in the final unless its heat took this many times as long as its side's best. */
const CUT = 1.5;

export interface WayResult {
  way: string;
  /** Why it has no time. */
  failure?: string;
  heatMs?: number;
  /** Those of the final, each for one call, and their median. */
  samples?: number[];
  ms?: number;
  callsPerSample?: number;
  dispatchesPerCall?: number;
}

export const reasonOf = (thrown: unknown): string =>
  (thrown instanceof Error ? thrown.message : String(thrown)).trim().replace(/\s+/g, ' ').slice(0, 300);

export class Race {
  private readonly field = new Map<WayResult, Runner>();

  constructor(private readonly open: (way: Way) => Promise<Runner>) {}

  /** The results are complete after `final`. */
  async heats(ways: Way[]): Promise<WayResult[]> {
    const results: WayResult[] = [];
    for (const first of ways) {
      for (let way: Way | undefined = first; way; way = results.at(-1)!.failure ? way.fallback : undefined) {
        results.push(await this.heat(way));
      }
    }
    const best = Math.min(...results.map(({ heatMs }) => heatMs ?? Infinity));
    for (const result of results) if (result.heatMs! > CUT * best) this.field.delete(result);
    return results;
  }

  async final(): Promise<void> {
    const field = [...this.field];
    for (let round = 0; round < ROUNDS; round++) {
      for (let turn = 0; turn < field.length; turn++) {
        const [result, runner] = field[(round + turn) % field.length]!;
        const due = Math.min(ROUNDS, Math.max(1, Math.round(BUDGET_MS / (runner.probeMs * runner.calls))));
        const samples = (result.samples ??= []);
        if (result.failure || samples.length >= Math.round((due * (round + 1)) / ROUNDS)) continue;
        await runner.sample().then(
          (ms) => samples.push(ms),
          (thrown) => (result.failure = reasonOf(thrown)),
        );
      }
    }
    for (const [result] of field) if (!result.failure) result.ms = median(result.samples!);
  }

  private async heat(way: Way): Promise<WayResult> {
    const result: WayResult = { way: way.name };
    try {
      const runner = await this.open(way);
      await runner.warm();
      this.field.set(result, runner);
      const { probeMs, calls, dispatches } = runner;
      return Object.assign(result, { heatMs: probeMs, callsPerSample: calls, dispatchesPerCall: dispatches });
    } catch (thrown) {
      return Object.assign(result, { failure: reasonOf(thrown) });
    }
  }
}
