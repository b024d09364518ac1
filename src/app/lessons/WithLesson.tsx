import type { JSX, ReactNode } from 'react';

export function WithLesson({ children }: { children: ReactNode }): JSX.Element {
  return <>{children}</>;
}
