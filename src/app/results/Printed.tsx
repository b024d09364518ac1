import type { JSX } from 'react';
import { openCheck } from '../check/control.ts';
import type { Row } from '../session/store.ts';
import { EMBEDDED } from '../share/link-state.ts';
import { Message } from '../ui/text.tsx';
import { PrintTable } from './PrintTable.tsx';

/** What a run's kernel gave to `debug_print`, and its reference to `console.log`. */
export default function Printed({ row, stale }: { row: Row; stale: boolean }): JSX.Element {
  const { variant, prints, logs } = row.result;
  return (
    <>
      {prints && (
        <section className="printed stack" aria-label="debug_print" data-stale={stale || undefined}>
          <h2 className="caption">
            <code>debug_print</code> in <code>{variant}</code>, on the simulator
          </h2>
          {prints.stopped && (
            <p className="warn">
              The simulation did not end, so later calls are missing. <Message text={prints.stopped} />
            </p>
          )}
          {prints.rows.length > 0 && <PrintTable prints={prints} />}
          {prints.dropped > 0 && !prints.stopped && !EMBEDDED && (
            <button className="link" onClick={() => openCheck(variant)}>
              Check {variant} to see more of its values
            </button>
          )}
        </section>
      )}
      {logs && (
        <section className="printed stack" aria-label="console.log" data-stale={stale || undefined}>
          <h2 className="caption">
            <code>console.log</code> in the reference
          </h2>
          <pre tabIndex={0}>{logs.join('\n')}</pre>
        </section>
      )}
    </>
  );
}
