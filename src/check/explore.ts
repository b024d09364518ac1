// Goes through the generated cases of one variant and key, and shrinks the first failure of each kind.
import { isError } from '../base/diagnostic.ts';
import type { Config } from '../plan/plan.ts';
import { samplesOf } from './generate.ts';
import { GeneratedCases } from './generated.ts';
import type { VariantRecord } from './record.ts';
import type { CaseSource, Made } from './sample.ts';
import type { Scale } from './scales.ts';
import type { CheckedCase, VariantCheck } from './variant.ts';

interface Listener {
  progress(label: string, part: number): void;
  report(tried: Made & { checkedCase: CheckedCase }, config: Config): void;
}

const MOST_COUNTEREXAMPLES = 3;
/** Each reference that never ends costs its whole time limit, and each endless kernel its loop limit. */
const MOST_ENDLESS = 3;
/** For progress alone, since cases are made as they are needed: about half as many as a variant gets. */
const USUAL_CASES = 12;

export async function explore(
  source: CaseSource,
  variantCheck: VariantCheck,
  scale: Scale,
  record: VariantRecord,
  listener: Listener,
): Promise<void> {
  const { variant, options, planFor } = variantCheck;
  const { counterexamples } = record;
  const generated = new GeneratedCases(variantCheck, source, scale);
  let [count, endless] = [0, 0];
  let usual: Config | undefined;
  for (const sample of samplesOf(source, planFor, options.selection?.set ?? {})) {
    const part = 1 - Math.exp(-count++ / USUAL_CASES);
    listener.progress(`Trying to break ${variant.name}`, part);
    usual ??= sample.config;
    const tried = await generated.run(sample);
    if ('leftOut' in tried) {
      record.leaveOut(tried.written.name, tried.leftOut);
      if (tried.leftOut.includes('was stopped') && ++endless === MOST_ENDLESS) return;
      continue;
    }
    listener.report(tried, sample.config);
    const cause = tried.checkedCase.findings.find(isError);
    if (!cause) continue;
    const known = counterexamples.some(({ findings }) => findings.some(({ code }) => code === cause.code));
    if (!known && counterexamples.length < MOST_COUNTEREXAMPLES) {
      listener.progress(`Shrinking a failure of ${variant.name}`, part);
      counterexamples.push(await generated.counterexample(sample, tried, cause, usual));
    }
    if (options.bail || (tried.checkedCase.verdict === 'error' && ++endless === MOST_ENDLESS)) return;
  }
}
