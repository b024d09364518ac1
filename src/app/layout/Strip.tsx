import type { JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import type { Layout } from '../../base/layout.ts';
import { extentOf } from '../../tensor/layout.ts';
import { tintOf } from './Grid.tsx';
import { elided, ownersOf, type Owners } from './memory.ts';

/** A longer buffer shows its ends, and the cells around the one that is read. */
const WHOLE = 24;

interface Props {
  layout: Layout;
  /** The address that the chosen cell reads. */
  read: number | null;
  marked: number | null;
  /** Called with the address under the pointer, or null as it leaves. */
  onHover: (address: number | null) => void;
}

function describe({ first, count, exact }: Owners): string {
  if (!first) return exact ? 'gap' : 'not worked out';
  const others = count > 1 || !exact ? ` +${exact ? '' : '≥'}${formatNumber(count - 1)}` : '';
  return `[${first.join(', ')}]${others}`;
}

/** The buffer, with the elements that lie in each of its cells. */
export function Strip({ layout, read, marked, onHover }: Props): JSX.Element {
  const extent = extentOf(layout);
  const near = Math.max(0, Math.min(extent - 1, read ?? 0));
  const from = Math.max(10, Math.min(near - 3, extent - 10));
  const addresses =
    extent <= WHOLE ? elided([0, extent - 1]) : elided([0, 9], [from, from + 6], [extent - 3, extent - 1]);
  return (
    <ul className="layout-strip mono" aria-label="Memory" onPointerLeave={() => onHover(null)}>
      {addresses.map((address, key) => {
        if (address === null) return <li key={key}>⋮</li>;
        const owners = ownersOf(layout, address);
        return (
          <li key={key} className={owners.first ? undefined : 'muted'} onPointerEnter={() => onHover(address)}>
            <span
              className={`cell ${owners.first ? '' : 'gap'}`}
              style={owners.first ? tintOf(address, extent) : undefined}
              data-marked={address === marked || undefined}
            >
              {address}
            </span>{' '}
            <span>{describe(owners)}</span>
          </li>
        );
      })}
    </ul>
  );
}
