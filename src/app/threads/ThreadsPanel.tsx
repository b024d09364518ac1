import type { JSX } from 'react';

export default function ThreadsPanel(): JSX.Element | null {
  return null;
}
