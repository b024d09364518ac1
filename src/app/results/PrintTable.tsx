import './prints.css';
import { useMemo, useState, type JSX, type ReactNode } from 'react';
import { counted, formatNumber } from '../../base/count.ts';
import type { Print, Sanitized } from '../../verify/sanitized.ts';
import type { Follow } from '../check/since.ts';
import { heads, LongTable, type ColumnHead } from '../ui/LongTable.tsx';
import { matcher, SearchBox } from '../ui/search.tsx';
import { SourceLink } from '../ui/text.tsx';

const valuesText = ({ values }: Print): string => values.map(({ text, value }) => `${text} = ${value}`).join('   ');

const FIELDS = {
  thread: ({ thread }: Print): number[] => thread.global,
  local: ({ thread }: Print): number[] => thread.local,
  workgroup: ({ thread }: Print): number[] => thread.workgroup,
  line: ({ site }: Print): number[] => [site.line],
  dispatch: ({ dispatch }: Print): number[] => [dispatch],
};
const FIELD = new RegExp(`\\b(${Object.keys(FIELDS).join('|')})[: ] *(\\d+(?:, ?\\d+)*)`, 'gi');

/** `thread 3` and `workgroup 1,0` match ids exactly, from x on. Other words are looked for in the values and the file. */
function printFilter(search: string): (row: Print) => boolean {
  const tests = [...search.matchAll(FIELD)].map(([, name, ids]) => {
    const field = FIELDS[name!.toLowerCase() as keyof typeof FIELDS];
    const wanted = ids!.split(',').map(Number);
    return (row: Print): boolean => wanted.every((id, axis) => field(row)[axis] === id);
  });
  const matches = matcher(search.replace(FIELD, ' '));
  return (row) => tests.every((test) => test(row)) && matches(row.site.file, valuesText(row));
}

interface Props {
  prints: Sanitized['prints'];
  follow?: Follow;
  /** Stands before the filter. */
  children?: ReactNode;
}

/** The calls of `debug_print` in one execution. */
export function PrintTable({ prints: { rows, dropped }, follow, children }: Props): JSX.Element {
  const [search, setSearch] = useState('');
  const kept = useMemo(() => rows.filter(printFilter(search)), [rows, search]);
  // Axes that no thread uses, and a lone dispatch, say nothing.
  const axes = useMemo(() => [3, 2].find((n) => rows.some(({ thread }) => thread.global[n - 1]! > 0)) ?? 1, [rows]);
  const dispatches = rows[0]?.dispatch !== rows.at(-1)?.dispatch;
  const idColumns = [...(dispatches ? ['Dispatch'] : []), 'Thread', 'Workgroup', 'Local'];
  const head = heads(
    ...idColumns.map((name): ColumnHead => [name, `${Math.max(5.2 + axes, name === 'Workgroup' ? 7 : 0)}rem`, true]),
    ['Line', '9.5rem'],
    ['Values'],
  );
  const cells = (row: Print): JSX.Element => (
    <>
      {dispatches && <td className="number">{row.dispatch}</td>}
      {[row.thread.global, row.thread.workgroup, row.thread.local].map((ids, i) => (
        <td key={i} className="number">
          {ids.slice(0, axes).join(', ')}
        </td>
      ))}
      <td className="wraps">
        <SourceLink at={follow?.(row.site) ?? row.site} />
      </td>
      <td className="wraps mono">{valuesText(row)}</td>
    </>
  );
  return (
    <>
      <div className="print-filter">
        {children}
        <SearchBox label="Filter: thread 3, line 12, NaN" value={search} onChange={setSearch} />
      </div>
      <small>
        {kept.length < rows.length && `${formatNumber(kept.length)} of `}
        {counted(rows.length, 'call')}.{' '}
        {dropped > 0 && (
          <>
            The first {formatNumber(rows.length)} of a case are kept.{' '}
            <b className="warn">{formatNumber(dropped)} more were not: to see those, put the call under an if.</b>
          </>
        )}
      </small>
      <LongTable label="Printed values" className="prints" head={head} rows={kept} cells={cells} />
    </>
  );
}
