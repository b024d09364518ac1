import type { JSX } from 'react';

interface Props<T> {
  label: string;
  options: { text: string; value: T }[];
  /** An index into `options`. */
  picked: number;
  onPick: (value: T) => void;
}

/** A labelled choice. With one option there is nothing to choose, and it is only shown. */
export function Picker<T>({ label, options, picked, onPick }: Props<T>): JSX.Element | null {
  if (options.length === 0) return null;
  if (options.length === 1) {
    return (
      <span className="picker">
        <span>{label}</span>
        <b>{options[0]!.text}</b>
      </span>
    );
  }
  return (
    <label className="picker">
      <span>{label}</span>
      <select aria-label={label} value={picked} onChange={({ target }) => onPick(options[target.selectedIndex]!.value)}>
        {options.map(({ text }, index) => (
          <option key={index} value={index}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
