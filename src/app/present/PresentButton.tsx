import { Presentation } from 'lucide-react';
import { useEffect, useLayoutEffect, type JSX } from 'react';
import { applyPresenting, resizeEditors, switchPresenting, usePresenting } from './store.ts';

export function PresentButton(): JSX.Element {
  const presenting = usePresenting();
  useLayoutEffect(applyPresenting, []);
  useEffect(() => {
    if (!presenting) return;
    // The size follows the window's, which changes on the way to the projector.
    addEventListener('resize', resizeEditors);
    return () => removeEventListener('resize', resizeEditors);
  }, [presenting]);
  return (
    <button
      className="button quiet icon present"
      aria-label="Presentation mode"
      title="Presentation mode: large type"
      aria-pressed={presenting}
      onClick={switchPresenting}
    >
      <Presentation />
    </button>
  );
}
