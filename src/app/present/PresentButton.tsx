import { Presentation } from 'lucide-react';
import { useEffect, useLayoutEffect, type JSX } from 'react';
import { readSetting, usePage, writeSetting } from '../session/page.ts';

/** For this tab alone, and through its reloads. */
const KEY = 'assay.presenting';

/** Everything is sized in rem, and a new editor takes its size from the page. */
function apply(presenting: boolean): void {
  document.documentElement.toggleAttribute('data-presenting', presenting);
  usePage.setState({ presenting });
}

function switchPresenting(): void {
  const presenting = !usePage.getState().presenting;
  apply(presenting);
  resizeEditors();
  writeSetting(KEY, presenting ? '' : null, 'sessionStorage');
}

function resizeEditors(): void {
  import('../editor/monaco.ts').then(
    ({ followPageSize }) => followPageSize(),
    // Then Monaco did not load either, and the editor's place says so.
    () => {},
  );
}

export function PresentButton(): JSX.Element {
  const presenting = usePage(({ presenting }) => presenting);
  useLayoutEffect(() => apply(readSetting(KEY, 'sessionStorage') !== null), []);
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
