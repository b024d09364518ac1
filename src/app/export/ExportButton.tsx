import type { JSX } from 'react';

export function ExportButton(): JSX.Element | null {
  return null;
}
