// What the cases of a variant covered, in numbers.
import { counted, formatNumber } from '../base/count.ts';
import { groupBy } from '../base/maps.ts';
import type { Workload } from '../plan/workload.ts';

/** Of one dim, param or input, on one case. Only an input's leaves out `hi`. */
export interface Covered {
  name: string;
  kind: 'dim' | 'number' | 'bool' | 'input';
  lo: number;
  hi: number;
}

/** An input counts where it was drawn uniformly, on a generated case. */
export function coveredBy({ kernel, case: { dims, params, inputs } }: Workload, generated: boolean): Covered[] {
  const at = (name: string, kind: Covered['kind'], value: number): Covered => ({ name, kind, lo: value, hi: value });
  const drawn = [...inputs].flatMap(([name, data]): Covered[] =>
    generated && data.kind === 'uniform'
      ? [{ name, kind: 'input', lo: Number(data.lo.text), hi: Number(data.hi.text) }]
      : [],
  );
  return [
    ...[...dims].map(([name, value]) => at(name, 'dim', value)),
    ...kernel.params.map(({ name, kind }) => at(name, kind === 'bool' ? kind : 'number', params.get(name)!)),
    ...drawn,
  ];
}

function factOf(all: Covered[]): string {
  const [{ name, kind }] = all as [Covered];
  const lo = Math.min(...all.map((one) => one.lo));
  const hi = Math.max(...all.map((one) => one.hi));
  if (kind === 'input') return `\`${name}\` in [${lo}, ${hi})`;
  if (kind === 'bool') return `\`${name}\` ${lo === hi ? lo === 1 : 'false and true'}`;
  const spelled = (value: number): string => (Number.isSafeInteger(value) ? formatNumber(value) : String(value));
  return `\`${name}\` ${lo === hi ? 'at' : `from ${spelled(lo)} to`} ${spelled(hi)}`;
}

/** `cases` holds what each right case covered. */
export function coverageText(cases: Covered[][]): string {
  const facts = [...groupBy(cases.flat(), ({ name }) => name).values()].map(factOf);
  return `Correct on ${counted(cases.length, 'case')}${facts.length > 0 ? ': ' : ''}${facts.join(', ')}.`;
}
