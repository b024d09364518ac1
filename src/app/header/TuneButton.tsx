import { SlidersHorizontal } from 'lucide-react';
import type { JSX } from 'react';
import { showPanel } from '../session/page.ts';
import { useActivity } from '../tuning/activity.ts';

function tune(): void {
  showPanel('Tuning');
  import('../tuning/control.ts').then(
    ({ startTuning }) => startTuning(),
    // The panel needs the same script, and says that it did not load.
    () => {},
  );
}

/** While a tuning runs it shows how far that is, and only leads to the panel. */
export function TuneButton(): JSX.Element {
  const percent = useActivity(({ progress }) => progress && Math.floor(100 * progress.fraction));
  return (
    <button className="button" title="Search for the fastest right variant and tune values" onClick={tune}>
      <SlidersHorizontal />
      <span className="wide-only">{percent === null ? 'Tune' : `Tuning ${percent}%`}</span>
    </button>
  );
}
