import type { JSX } from 'react';
import { Picker } from '../../ui/Picker.tsx';

interface Props {
  label: string;
  names: string[];
  name: string;
  onPick: (name: string) => void;
}

/** Nothing, where there is nothing to choose. */
export function NamePicker({ label, names, name, onPick }: Props): JSX.Element | null {
  if (names.length < 2) return null;
  const options = names.map((value) => ({ text: value, value }));
  return <Picker label={label} options={options} picked={names.indexOf(name)} onPick={onPick} />;
}
