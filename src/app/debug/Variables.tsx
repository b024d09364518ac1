import type { JSX } from 'react';
import { dataText } from '../../threads/data.ts';
import { stepAt, type Destination } from '../../threads/stepping.ts';
import type { Followed, ThreadStep } from '../../threads/steps.ts';
import type { NamedValue } from '../../threads/values.ts';

const ROOM = 120;

interface Props {
  thread: Followed;
  variables: NamedValue[];
  /** The one that is shown across the workgroup. */
  compared: ThreadStep | undefined;
  onWatch: (name: string) => void;
  onMove: (to: Destination) => void;
}

export function Variables({ thread, variables, compared, onWatch, onMove }: Props): JSX.Element {
  return (
    <div>
      <table className="figures debug-variables" aria-label="Variables">
        <thead>
          <tr>
            <th>Variable</th>
            <th>Value</th>
            <th>Set at</th>
          </tr>
        </thead>
        <tbody>
          {variables.toReversed().map(({ name, type, value, step }) => {
            const { index, site } = step;
            return (
              <tr key={name} aria-current={step === compared || undefined}>
                <th scope="row">
                  <button
                    className="mono"
                    title="Show it in every thread of the workgroup"
                    onClick={() => onWatch(name)}
                  >
                    {name}
                  </button>
                </th>
                <td className="mono">{dataText(value, type, ROOM)}</td>
                <td>
                  <button className="link" title="Go back to that step" onClick={() => onMove(stepAt(thread, index))}>
                    line {site.span.line}
                  </button>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
