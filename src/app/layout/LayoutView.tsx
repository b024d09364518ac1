import { useState, type JSX } from 'react';
import { counted, formatNumber } from '../../base/count.ts';
import type { ClampMode, Layout } from '../../base/layout.ts';
import { clamped, extentOf } from '../../tensor/layout.ts';
import { elementCount } from '../../tensor/shape.ts';
import { update, useSession } from '../session/store.ts';
import { Picker } from '../ui/Picker.tsx';
import { BORDER, isInside, LayoutGrid, tintOf, type Axes } from './Grid.tsx';
import { elided, ownersOf, readAt, type Owners } from './memory.ts';

const BORDERS: Record<ClampMode, string> = {
  constant: 'A read there gives the constant, shown after =.',
  to_edge: 'A read there goes to the nearest element.',
  repeat: 'A read there wraps round to the other side.',
  mirror: 'A read there is reflected, without repeating the edge.',
  undefined: 'A read there is not checked: it lands on another cell, or outside the buffer, which ! marks.',
};

/** How the address of `at` comes about. */
function explain(name: string, layout: Layout, at: number[]): string {
  const element = (at: number[]): string => (at.length > 0 ? `${name}[${at.join(', ')}]` : name);
  const bent = clamped(layout, at);
  if (!bent) return `${element(at)} is outside, and gives ${layout.clamp.value}`;
  const factor = (value: number): string => (value < 0 ? `(${value})` : String(value));
  const terms = [layout.offset, ...bent.map((to, axis) => `${factor(to)}×${factor(layout.strides[axis]!)}`)];
  const sum = `${terms.join(' + ')}${bent.length > 0 ? ` = ${readAt(layout, at)}` : ''}`;
  if (isInside(layout, at)) return `${element(at)} is at ${sum}`;
  return `${element(at)} reads ${isInside(layout, bent) ? `${element(bent)}, at` : 'unchecked at'} ${sum}`;
}

/** The two longest, so that an image is drawn by its rows and columns and not by its channels. */
function usualAxes(shape: number[]): Axes {
  const [first = -1, second = -1] = [...shape.keys()].sort((a, b) => shape[b]! - shape[a]! || b - a);
  return { down: Math.min(first, second), across: Math.max(first, second) };
}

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
function Strip({ layout, read, marked, onHover }: Props): JSX.Element {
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

export function LayoutView({ name, layout }: { name: string; layout: Layout }): JSX.Element {
  const { cell: chosen, axes: picked } = useSession(({ layout }) => layout);
  const setChosen = (cell: number[]): void => update('layout', { cell });
  const [hovered, setHovered] = useState<number | null>(null);
  const { shape } = layout;
  const kept = chosen.length === shape.length ? chosen : [];
  const at = shape.map((extent, axis) => Math.min(kept[axis] ?? 0, extent + BORDER - 1));
  const read = readAt(layout, at);
  const marked = hovered ?? read;
  const axes = picked?.rank === shape.length ? picked : usualAxes(shape);
  const axisPicker = (label: string, way: keyof Axes, other: keyof Axes): JSX.Element => (
    <Picker
      label={label}
      options={[...shape.keys()]}
      text={(axis) => `axis ${axis}`}
      picked={axes[way]}
      onPick={(axis) => {
        const swapped = axis === axes[other] && { [other]: axes[way] };
        update('layout', { axes: { ...axes, ...swapped, [way]: axis, rank: shape.length } });
      }}
    />
  );
  return (
    <>
      {shape.length > 2 && (
        <div className="layout-slicers">
          {axisPicker('Down', 'down', 'across')}
          {axisPicker('Across', 'across', 'down')}
          {shape.map(
            (extent, axis) =>
              axis !== axes.down &&
              axis !== axes.across && (
                <label key={axis} className="picker">
                  <span>Axis {axis}</span>
                  <input
                    type="range"
                    aria-label={`Axis ${axis}`}
                    min={-BORDER}
                    max={extent + BORDER - 1}
                    value={at[axis]}
                    onChange={({ target }) => setChosen(at.with(axis, target.valueAsNumber))}
                  />
                  <b className="mono">{at[axis]}</b>
                </label>
              ),
          )}
        </div>
      )}
      <p className="mono layout-sum" role="status" aria-label="Address">
        {explain(name, layout, at)}
      </p>
      <div className="layout-parts">
        <div className="layout-part">
          <h2 className="caption">Addresses of {counted(elementCount(shape), 'element')}, by coordinate</h2>
          <LayoutGrid layout={layout} axes={axes} at={at} marked={marked} onMove={setChosen} />
          <small>
            {shape.length > 0 && `Dashed cells are outside the shape. ${BORDERS[layout.clamp.mode]} `}
            In memory, a gap holds no element, and +2 says that two more share the cell.
          </small>
        </div>
        <div className="layout-part">
          <h2 className="caption">Memory, {counted(extentOf(layout), 'cell')}</h2>
          <Strip layout={layout} read={read} marked={marked} onHover={setHovered} />
        </div>
      </div>
    </>
  );
}
