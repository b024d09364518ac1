import type { JSX } from 'react';

export function LessonsMenu(): JSX.Element | null {
  return null;
}
