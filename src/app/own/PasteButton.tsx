import type { JSX } from 'react';

export function PasteButton(): JSX.Element | null {
  return null;
}
