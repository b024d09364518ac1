import type { JSX } from 'react';

interface Props<T> {
  label: string;
  options: readonly T[];
  picked: T;
  /** Names an option, where it is not its own name. */
  text?: (option: T, index: number) => string;
  onPick: (value: T) => void;
}

/** A labelled choice. With one option there is nothing to choose, and it is only shown. */
export function Picker<T>({ label, options, picked, text = String, onPick }: Props<T>): JSX.Element | null {
  if (options.length === 0) return null;
  if (options.length === 1) {
    return (
      <span className="picker">
        <span>{label}</span>
        <b>{text(options[0]!, 0)}</b>
      </span>
    );
  }
  const at = options.indexOf(picked);
  return (
    <label className="picker">
      <span>{label}</span>
      <select aria-label={label} value={at} onChange={({ target }) => onPick(options[target.selectedIndex]!)}>
        {options.map((option, index) => (
          <option key={index} value={index}>
            {text(option, index)}
          </option>
        ))}
      </select>
    </label>
  );
}
