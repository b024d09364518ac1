// The scale of the written cases' expected values, which is the least that a generated case's tolerance takes.
import { getOrInsert } from '../base/maps.ts';
import { captureAsync } from '../base/outcome.ts';
import type { Case, Kernel, Key } from '../contract/kernel.ts';
import { workloadOf } from '../plan/workload.ts';
import type { Values } from '../tensor/values.ts';
import type { OutputView } from '../verify/compare.ts';
import type { Problem } from '../verify/problem.ts';
import { scaleOf } from '../verify/tolerance.ts';
import { bulkOf } from './fit.ts';

export interface Scale {
  /** By output. */
  outputs: Record<string, number>;
  /** Which of NaN and the infinities are among the right answers, and so part of the job. */
  notFinite: Set<number>;
}

/** Of the cases that did not run, how many are asked for their answers, and up to what `bulkOf`. */
const UNRUN = { cases: 8, bulk: 8 };

export class Scales {
  private readonly byKey = new Map<Key, Scale & { seen: Set<Case> }>();

  add({ kernel, key, case: testCase }: Problem, views: OutputView[]): void {
    for (const { name, want } of views) if (want) this.take(kernel, key, testCase, name, want);
  }

  /** A case counts even where the selection or a variant's `where` kept it from running. */
  async of(problem: Problem): Promise<Scale> {
    const { kernel, key } = problem;
    const scale = this.entry(kernel, key);
    const unrun = kernel.cases.filter((one) => !scale.seen.has(one));
    for (const one of unrun) scale.seen.add(one);
    for (const one of unrun.slice(0, UNRUN.cases)) {
      await captureAsync(async () => {
        const workload = workloadOf(kernel, one, key);
        if (bulkOf(workload) > UNRUN.bulk) return;
        for (const [name, want] of await problem.on(workload).testData.expected())
          this.take(kernel, key, one, name, want);
      });
    }
    return scale;
  }

  private entry({ outputs }: Kernel, key: Key): Scale & { seen: Set<Case> } {
    return getOrInsert(this.byKey, key, () => ({
      outputs: Object.fromEntries(outputs.map(({ name }) => [name, 0])),
      notFinite: new Set<number>(),
      seen: new Set<Case>(),
    }));
  }

  private take(kernel: Kernel, key: Key, testCase: Case, name: string, want: Values): void {
    const scale = this.entry(kernel, key);
    scale.seen.add(testCase);
    scale.outputs[name] = Math.max(scale.outputs[name] ?? 0, scaleOf(want));
    for (const value of want) if (!Number.isFinite(value)) scale.notFinite.add(value);
  }
}
