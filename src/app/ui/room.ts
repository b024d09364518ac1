// How much room the window has.
import { useCallback, useSyncExternalStore } from 'react';
import { usePage } from '../session/page.ts';

function useMedia(query: string): boolean {
  const watch = useCallback(
    (onChange: () => void) => {
      const list = matchMedia(query);
      list.addEventListener('change', onChange);
      return () => list.removeEventListener('change', onChange);
    },
    [query],
  );
  return useSyncExternalStore(watch, () => matchMedia(query).matches);
}

/** As on a phone, where the files are above their results. */
export function useIsNarrow(): boolean {
  return useMedia('(max-width: 760px)');
}

/** Whether parts that can be folded away start open. */
export function useIsRoomy(): boolean {
  const narrow = useIsNarrow();
  const low = useMedia('(max-height: 600px)');
  return usePage(({ presenting }) => !presenting && !narrow && !low);
}
