import { TriangleAlert } from 'lucide-react';
import type { JSX, ReactNode } from 'react';
import type { Cell, Sheet } from '../../bench/cells.ts';
import { Facts, Message } from '../ui/text.tsx';

/** The bar ends at 100%. A share past that has its number, and a note. */
function Figure({ cell: { text, share } }: { cell: Cell }): ReactNode {
  if (share === undefined) return text;
  return (
    <span className="bench-share">
      <span className="bench-bar" aria-hidden>
        <span style={{ width: `${100 * Math.min(1, share)}%` }} />
      </span>
      <span>{text}</span>
    </span>
  );
}

interface Props {
  sheet: Sheet;
  /** What stands above a report's facts. */
  heading(side: number): ReactNode;
}

export function ReportSheet({ sheet: { facts, warnings, columns, rows, notes }, heading }: Props): JSX.Element {
  const numeric = (column: number): string => (columns[column]!.numeric ? 'number' : '');
  return (
    <>
      <div className="bench-sides">
        {facts[0]![1].map((_, side) => (
          <section key={side}>
            {heading(side)}
            <Facts
              facts={facts.map(([label, cells]) => [
                label,
                <span className={cells[side]!.tone}>{cells[side]!.text}</span>,
              ])}
            />
          </section>
        ))}
      </div>
      {warnings.length > 0 && (
        <ul className="bench-warnings" aria-label="Warnings">
          {warnings.map(({ text, tone }) => (
            <li key={text} className={tone}>
              <TriangleAlert />
              {text}
            </li>
          ))}
        </ul>
      )}
      <div className="bench-table" role="region" aria-label="Results" tabIndex={0}>
        <table className="figures">
          <thead>
            <tr>
              {columns.map(({ title }, i) => (
                <th key={title} scope="col" className={numeric(i)} data-column={title}>
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(([kernel, ...cells]) => (
              <tr key={kernel!.text}>
                <th scope="row" className={kernel!.tone}>
                  {kernel!.text}
                </th>
                {cells.map((cell, i) => (
                  <td key={i} className={`${numeric(i + 1)} ${cell.tone ?? ''}`} data-column={columns[i + 1]!.title}>
                    <Figure cell={cell} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {notes.length > 0 && (
        <ul className="bench-notes" aria-label="Notes">
          {notes.map(({ text, tone }, i) => (
            <li key={i} className={tone}>
              <Message text={text} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
