// What a reader must know to trust a report's figures, or not to. Names in backticks are code, and none can hold markup.
import { counted } from '../base/count.ts';
import { rooflineOf, selfTestOf } from './figures.ts';
import { isOverLimit, type BenchReport, type BenchRow, type Best, type Miss } from './report.ts';

export type Tone = 'good' | 'warn' | 'bad';

export interface Note {
  text: string;
  tone?: Tone;
}

const AND = new Intl.ListFormat('en-US');
const names = (list: string[]): string => AND.format(list.map((name) => `\`${name}\``));

const ENDINGS = {
  done: null,
  budget: 'The budget ran out before every kernel had its turn. A longer one reaches them all.',
  stopped: 'The benchmark was stopped before its end. The rows that it reached are complete measurements.',
  'device-lost': 'The GPU device was lost, so the benchmark ended there.',
};

const SELF_TEST: Record<string, Note> = {
  failed: {
    text: 'The timer failed its self-test: kernels of known ratio did not measure so. Do not trust these times.',
    tone: 'bad',
  },
  inconclusive: {
    text: 'The timer did not pass its self-test: the samples were too noisy to show the known ratios, so these times are rough. Close other programs, and run the benchmark again.',
    tone: 'warn',
  },
};

/** They bear on every figure, so they go before the table. */
export function warningsOf(report: BenchReport): Note[] {
  const { software, ended, peaks, rows } = report;
  const outcome = selfTestOf(report);
  const isTimed = rows.some(({ best }) => best);
  const cautions = [
    software && 'This is a software adapter, which runs kernels on the CPU. Its figures say nothing about a GPU.',
    ENDINGS[ended],
    isTimed && !outcome && 'The timer was not tested, because the kernels of its self-test did not run.',
    isTimed && !peaks && 'The roofline could not be measured, so no kernel has a share of it.',
  ];
  const failure = outcome && SELF_TEST[outcome];
  return [...(failure ? [failure] : []), ...cautions.flatMap((text) => (text ? { text, tone: 'warn' as const } : []))];
}

function faultNote(kernel: string, { variant, case: name, verdict, code }: Miss): Note {
  const subject = `\`${variant}\` of \`${kernel}\``;
  if (verdict === 'fail')
    return { text: `${subject} is wrong on \`${name}\` (\`${code}\`), so it has no time.`, tone: 'bad' };
  if (isOverLimit(code)) return { text: `${subject} asked too much of this device on \`${name}\` (\`${code}\`).` };
  return { text: `${subject} could not run on \`${name}\` (\`${code}\`).`, tone: 'bad' };
}

export function untestedIn({ variants, passed, misses }: BenchRow): number {
  return Math.max(0, variants - passed - misses.length);
}

export const isReached = ({ passed, misses, best }: BenchRow): boolean => passed + misses.length > 0 || best !== null;

/** What explains single rows. */
export function notesOf({ rows, peaks }: BenchReport): Note[] {
  const about = (test: (row: BenchRow) => unknown, say: (kernels: string) => string): Note[] => {
    const kernels = rows.filter(test).map(({ kernel }) => kernel);
    return kernels.length > 0 ? [{ text: say(names(kernels)) }] : [];
  };
  const isAbove = (best: Best | null, bound: string): boolean => {
    const roofline = best && rooflineOf(best, peaks);
    return roofline?.bound === bound && roofline.share > 1;
  };
  const misses = rows.flatMap((row) => row.misses.map((miss) => ({ kernel: row.kernel, miss })));
  const skips = misses.filter(({ miss }) => miss.verdict === 'skipped').map(({ miss }) => miss.variant);
  const skipped = `The adapter lacks a feature that ${names([...new Set(skips)])} would need, so ${counted(skips.length, 'variant')} did not run.`;
  return [
    ...misses.flatMap(({ kernel, miss }) => (miss.verdict === 'skipped' ? [] : faultNote(kernel, miss))),
    ...about(
      ({ best }) => isAbove(best, 'memory'),
      (kernels) =>
        `The share of ${kernels} is over 100%. The bandwidth peak is that of a copy through main memory, and a kernel can beat it if its data stays in a cache, or if it mostly reads.`,
    ),
    ...about(
      ({ best }) => isAbove(best, 'arithmetic'),
      (kernels) =>
        `The share of ${kernels} is over 100%. The arithmetic peak is that of f32 multiply-adds, and a kernel can beat it with packed arithmetic, or if the device ran faster than during the probe.`,
    ),
    ...about(
      ({ best }) => best?.launchBound,
      (kernels) =>
        `The time of ${kernels} is mostly that of launching, so it has no share of the roofline. A longer budget may allow a larger case.`,
    ),
    ...about(
      ({ best }) => best?.tried === 0,
      (kernels) => `There was no time to tune ${kernels}, so a faster candidate may exist.`,
    ),
    ...about(
      (row) => isReached(row) && untestedIn(row) > 0,
      (kernels) => `Some variants of ${kernels} were not tested, for lack of time or of a case that suits them.`,
    ),
    ...(skips.length > 0 ? [{ text: skipped }] : []),
  ];
}
