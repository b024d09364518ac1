import type { JSX } from 'react';

/** A test for text that holds every word of `search`, in any letter case. */
export function matcher(search: string): (...texts: string[]) => boolean {
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  return (...texts) => {
    const text = texts.join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  };
}

interface Props {
  label: string;
  value: string;
  onChange: (text: string) => void;
}

export function SearchBox({ label, value, onChange }: Props): JSX.Element {
  return (
    <input
      type="search"
      className="field search"
      aria-label={label}
      placeholder={label}
      spellCheck={false}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
