import type { JSX, ReactNode } from 'react';
import type { VariantOutline } from '../../engine/queries/overview.ts';
import type { ClockKind } from '../../timing/statistics.ts';
import { isRight } from '../../verify/result.ts';
import { openCheck } from '../header/JobButtons.tsx';
import { usePage } from '../session/page.ts';
import { choose } from '../session/runs.ts';
import { kernelOf, useSession, type Row } from '../session/store.ts';
import { EMBEDDED } from '../share/link-state.ts';
import { CLOCKS, SOFTWARE } from './words.ts';

/** Tells whoever typed `debug_print` where its values are. */
function PrintHint({ variants }: { variants: VariantOutline[] }): JSX.Element | null {
  const paths = useSession(({ outline }) => outline?.printing);
  const file = useSession(({ file }) => file);
  const printing = variants.filter(({ files }) => files.some((path) => paths?.includes(path)));
  const variant = (printing.find(({ files }) => files.includes(file ?? '')) ?? printing[0])?.name;
  if (variant === undefined) return null;
  return (
    <p>
      A run leaves <code>debug_print</code> out.{' '}
      <button className="link" onClick={() => openCheck(variant)}>
        Check {variant} to see its values
      </button>
    </p>
  );
}

/** The clock that timed these rows, or that is about to; none if no row is to be timed. */
function clockOf(rows: Row[], expected: ClockKind | undefined): ClockKind | undefined {
  const right = rows.find(({ result }) => isRight(result.verdict));
  return right && (right.result.timing?.clock ?? expected);
}

/** What the results above do and do not show. */
export function Footnotes({ children }: { children: ReactNode }): JSX.Element {
  const adapter = usePage(({ adapter }) => adapter);
  const live = useSession(({ live }) => live);
  const clock = useSession(({ rows }) => clockOf(rows, adapter?.clock));
  const kernel = useSession(kernelOf);
  const choice = useSession(({ choice }) => choice);
  const { cases = [], keys = [] } = kernel ?? {};
  const left = [
    choice.case !== null && cases.length > 1 && `1 of ${cases.length} cases`,
    choice.dtypes !== null && keys.length > 1 && `1 of ${keys.length} dtype keys`,
  ].filter(Boolean);
  return (
    <div className="footnotes footnote">
      {kernel && !EMBEDDED && <PrintHint variants={kernel.variants} />}
      {adapter?.software && (
        <p>
          <b>Software adapter.</b> {SOFTWARE}
        </p>
      )}
      <p>
        {clock && `Medians by ${CLOCKS[clock]}${live ? ', sampled briefly: Run samples for longer' : ''}. `}
        {left.length > 0 && (
          <>
            This is {left.join(' and ')}.{' '}
            <button className="link" onClick={() => choose({ case: null, dtypes: null })}>
              Show all
            </button>
          </>
        )}
      </p>
      {children}
    </div>
  );
}
