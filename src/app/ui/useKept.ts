import { useState } from 'react';

/** The value, or while there is none the last that there was. So a passing typo empties no part of the screen. */
export function useKept<T>(value: T | undefined): T | undefined {
  const [kept, setKept] = useState(value);
  if (value !== undefined && value !== kept) setKept(value);
  return value ?? kept;
}
