import type { JSX } from 'react';

export default function InputsPanel(): JSX.Element | null {
  return null;
}
