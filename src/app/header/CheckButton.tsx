import { ShieldCheck } from 'lucide-react';
import type { JSX } from 'react';
import { check, useChecking } from '../check/activity.ts';

/** While a check runs it shows how far that is, and only leads to the panel. */
export function CheckButton(): JSX.Element {
  const percent = useChecking(({ progress }) => progress && Math.floor(100 * progress.fraction));
  return (
    <button className="button" title="Look for races, bad indices and inputs that break it" onClick={() => check()}>
      <ShieldCheck />
      <span className="wide-only">{percent === null ? 'Check' : `Checking ${percent}%`}</span>
    </button>
  );
}
