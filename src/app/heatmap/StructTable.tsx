// The structs of one output: a row for each, and a column for each member.
import { useMemo, type JSX, type Ref } from 'react';
import { formatNumber } from '../../base/count.ts';
import { coordinatesOf, elementCount, formatShape } from '../../tensor/shape.ts';
import type { OutputView } from '../../verify/compare.ts';
import { LongTable } from '../ui/LongTable.tsx';
import { shortValue } from './Numbers.tsx';
import { Readout } from './Readout.tsx';

/** A browser cannot scroll through many more. */
const MOST_ROWS = 2 ** 14;
/** Of a member's scalars, those that its cell shows. */
const MOST_SHOWN = 4;

/** One scalar of one member. */
interface Place {
  name: string;
  index: number;
}

interface Props {
  ref: Ref<HTMLDivElement>;
  members: OutputView[];
  cursor: Place;
  onMove: (place: Place) => void;
  onDebug?: (place: Place) => void;
}

/** The axes of the member itself. */
const ownShape = ({ shape, structAxes }: OutputView): number[] => shape.slice(structAxes);
const widthOf = (member: OutputView): number => elementCount(ownShape(member));

function cellText(member: OutputView, row: number, firstWrong: number): string {
  const { got, status } = member;
  const width = widthOf(member);
  const skipped = Math.max(0, firstWrong - MOST_SHOWN + 1);
  const texts = Array.from({ length: Math.min(width, MOST_SHOWN) }, (_, i) => {
    const at = row * width + skipped + i;
    return status[at] === 2 ? '–' : shortValue(member, got[at]!);
  });
  return [...(skipped > 0 ? ['…'] : []), ...texts, ...(skipped + MOST_SHOWN < width ? ['…'] : [])].join(', ');
}

/** The next scalar that is wrong or unwritten, in this member or a later one, going round. */
function nextWrong(members: OutputView[], { name, index }: Place): Place | undefined {
  const from = members.findIndex((member) => member.name === name);
  for (let step = 0; step <= members.length; step++) {
    const member = members[(from + step) % members.length]!;
    const next = member.status.findIndex((mark, i) => mark !== 0 && (step > 0 || i > index));
    if (next >= 0) return { name: member.name, index: next };
  }
  return undefined;
}

export function StructTable({ ref, members, cursor, onMove, onDebug }: Props): JSX.Element {
  const chosen = members.find(({ name }) => name === cursor.name)!;
  const { shape: longest, structAxes } = members.at(-1)!;
  const shape = longest.slice(0, structAxes);
  // The members before a runtime array have one value, which the first row shows.
  const count = Math.max(1, elementCount(shape));
  const current = Math.floor(cursor.index / widthOf(chosen));
  const first = current - (current % MOST_ROWS);
  const rows = useMemo(
    () => Array.from({ length: Math.min(MOST_ROWS, count - first) }, (_, i) => first + i),
    [first, count],
  );
  const anyWrong = useMemo(() => members.some(({ status }) => status.some(Boolean)), [members]);

  function cell(member: OutputView, row: number): JSX.Element {
    const { name, status } = member;
    const width = widthOf(member);
    if (row * width >= status.length) return <td key={name} />;
    const wrong = status.subarray(row * width, (row + 1) * width).findIndex(Boolean);
    const isChosen = member === chosen && row === current;
    // Choosing a cell again goes on to its next scalar.
    const index = row * width + (isChosen ? (cursor.index + 1) % width : Math.max(0, wrong));
    return (
      <td key={name} className="number">
        <button
          className={wrong < 0 ? undefined : 'bad'}
          aria-pressed={isChosen}
          onClick={() => onMove({ name, index })}
        >
          {wrong >= 0 && '✗ '}
          {cellText(member, row, wrong)}
        </button>
      </td>
    );
  }

  const head = [
    <th key="" scope="col" className="number" style={{ width: `${4 + formatShape(shape).length}ch` }}>
      #
    </th>,
    ...members.map((member) => {
      const { name, dtype } = member;
      const own = ownShape(member);
      const width = Math.max(name.length + 6, 4 + 9 * Math.min(widthOf(member), MOST_SHOWN));
      return (
        <th key={name} scope="col" className="number" style={{ width: `${width}ch` }}>
          <b>{name.slice(name.indexOf('.') + 1)}</b> {dtype}
          {own.length > 0 && ` [${formatShape(own)}]`}
        </th>
      );
    }),
  ];
  const cells = (row: number): JSX.Element => (
    <>
      <th scope="row" className="number muted">
        {elementCount(shape) > 0 && coordinatesOf(row, shape).join(', ')}
      </th>
      {members.map((member) => cell(member, row))}
    </>
  );
  const go = (row: number): void => onMove({ name: members.at(-1)!.name, index: row * widthOf(members.at(-1)!) });
  return (
    <>
      <div ref={ref} className="cells" tabIndex={-1}>
        <LongTable
          label="Structs"
          className="structs mono"
          head={head}
          rows={rows}
          cells={cells}
          current={current - first}
        />
      </div>
      {cursor.index >= 0 && (
        <Readout
          view={chosen}
          index={cursor.index}
          onNextWrong={anyWrong ? () => onMove(nextWrong(members, cursor)!) : undefined}
          onDebug={onDebug && ((index) => onDebug({ ...cursor, index }))}
        />
      )}
      <p className="footnote">
        Click a cell to read its numbers in turn.{' '}
        {count > MOST_ROWS && (
          <>
            These are rows {formatNumber(first)} to {formatNumber(rows.at(-1)!)} of {formatNumber(count)}.{' '}
            <button className="link" onClick={() => go(first + MOST_ROWS < count ? first + MOST_ROWS : 0)}>
              Next rows
            </button>{' '}
          </>
        )}
      </p>
    </>
  );
}
